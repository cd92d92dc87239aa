#pragma once

#include <array>
#include <charconv>

#include "batch/spill_buffer.hpp"
#include "glottis/batch/tables.hpp"

/// Praat's long text files.
namespace glottis {

/// Exact, and never in a form that Praat would skip, such as "nan".
inline std::string format_praat_number(double value) {
  std::array<char, 32> digits{};
  if (!std::isfinite(value)) return "--undefined--";
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
}

struct PraatFormant {
  using Row = FormantFrame;
  static constexpr const char* kClass = "Formant 2";
  double step = kFrameStep;

  [[nodiscard]] std::string format_fields(Index count, double start) const {
    require(count > 0, "it has no frames, and a Formant file needs one");
    const FrameGrid grid{step};
    return "nx = " + std::to_string(count) + "\ndx = " + format_praat_number(step) +
           "\nx1 = " + format_praat_number(grid.time(grid.count(start))) +
           "\nmaxnFormants = 4\nframes []:\n";
  }

  static std::string format_item(const FormantFrame& frame, const std::string& number) {
    // A formant's position gives its number, so only trailing absent ones can be omitted.
    Index count = std::ssize(frame.formants);
    while (count > 0 && !is_present(frame.formants[count - 1].frequency)) --count;
    std::string text = "    frames [" + number +
                       "]:\n        intensity = " + (count > 0 ? "1" : "0") +
                       "\n        numberOfFormants = " + std::to_string(count) +
                       "\n        formant []:" + (count > 0 ? "\n" : " (empty)\n");
    for (Index k = 0; k < count; ++k) {
      text += "            formant [" + std::to_string(k + 1) + "]:\n                frequency = " +
              format_praat_number(frame.formants[k].frequency) +
              "\n                bandwidth = " + format_praat_number(frame.formants[k].bandwidth) +
              '\n';
    }
    return text;
  }
};

struct PraatPitchTier {
  using Row = PitchFrame;
  static constexpr const char* kClass = "PitchTier";

  static std::string format_fields(Index count, double /*start*/) {
    return "points: size = " + std::to_string(count) + '\n';
  }
  static std::string format_item(const PitchFrame& frame, const std::string& number) {
    if (!frame.voiced()) return {};
    return "points [" + number + "]:\n    number = " + format_praat_number(frame.time) +
           "\n    value = " + format_praat_number(frame.f0) + '\n';
  }
};

struct PraatPointProcess {
  using Row = double;
  static constexpr const char* kClass = "PointProcess";

  static std::string format_fields(Index count, double /*start*/) {
    return "nt = " + std::to_string(count) + "\nt []:" + (count > 0 ? "\n" : " (empty)\n");
  }
  static std::string format_item(double time, const std::string& number) {
    return "    t [" + number + "] = " + format_praat_number(time) + '\n';
  }
};

/// Buffers the items, since the file's header needs their count.
template <class Format>
class PraatWriter {
 public:
  PraatWriter(const FileContext& file, Format format, const OutputFiles& files)
      : format_(format),
        path_(files.prepare_path(file.path)),
        overwrite_(files.overwrite),
        times_(file.options.range.intersect({.end = file.reader.duration()})) {
    require(times_.end > times_.start, "it has no samples, and Praat's files need a duration");
  }

  void append(std::span<const typename Format::Row> rows) {
    std::string text;
    for (const auto& row : rows) {
      const std::string item = Format::format_item(row, std::to_string(item_count_ + 1));
      item_count_ += item.empty() ? 0 : 1;
      text += item;
    }
    items_.append(std::move(text));
  }

  void commit() {
    const std::string header = std::string("File type = \"ooTextFile\"\nObject class = \"") +
                               Format::kClass +
                               "\"\n\nxmin = " + format_praat_number(times_.start) +
                               "\nxmax = " + format_praat_number(times_.end) + '\n' +
                               format_.format_fields(item_count_, times_.start);
    OutputFile file = path_.empty() ? OutputFile::standard_output() : OutputFile(path_, overwrite_);
    file.write(header);
    items_.drain([&](std::string_view text) { file.write(text); });
    file.commit();
  }

 private:
  Format format_;
  std::filesystem::path path_;
  OverwritePolicy overwrite_;
  TimeRange times_;
  SpillBuffer items_;
  Index item_count_ = 0;
};

}  // namespace glottis
