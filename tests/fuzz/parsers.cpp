// A libFuzzer target for the parser that GLOTTIS_FUZZ names. Any bytes must give a result or an
// Error.

#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <ranges>

#include "batch/journal.hpp"
#include "glottis/corpus/tokens.hpp"
#include "glottis/length/linear.hpp"
#include "glottis/nn/runner.hpp"
#include "io/table_reader.hpp"
#include "sound_layout.hpp"
#include "table/table_writer.hpp"

namespace {

using namespace glottis;

// One file, written again for each input.
class TemporaryFile {
 public:
  TemporaryFile() = default;
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile() { ::unlink(path_.c_str()); }

  const std::filesystem::path& write(std::string_view bytes) {
    ::unlink(path_.c_str());
    std::ofstream(path_, std::ios::binary) << bytes;
    return path_;
  }

 private:
  std::filesystem::path path_ =
      std::filesystem::temp_directory_path() / ("glottis-fuzz-" + std::to_string(::getpid()));
};

std::string make_textgrid(std::string_view lines) {
  std::string intervals;
  int count = 0;
  for (const auto line : std::views::split(lines, '\n')) {
    intervals += std::to_string(count) + ' ' + std::to_string(count + 1) + " \"";
    for (const char c : line) intervals.append(c == '"' ? 2 : 1, c);
    intervals += "\"\n";
    ++count;
  }
  const std::string end = std::to_string(count);
  return "File type = \"ooTextFile\"\nObject class = \"TextGrid\"\n0 " + end +
         R"( <exists> 1 "IntervalTier" "phones" 0 )" + end + ' ' + end + '\n' + intervals;
}

void parse(std::string_view parser, std::string_view bytes) {
  static TemporaryFile file;
  if (parser == "textgrid") {
    find_tokens(read_textgrid(file.write(bytes)));
  } else if (parser == "labels") {
    // Each line is the label of one interval, so that the input need not be a valid TextGrid.
    find_tokens(read_textgrid(file.write(make_textgrid(bytes))));
  } else if (parser == "sound") {
    test::check_sound_layout(bytes);
  } else if (parser == "weights") {
    const Mlp mlp = Mlp::parse(bytes);
    run_mlp(mlp, RowMatrix::Ones(3, mlp.inputs()));
  } else if (parser == "table") {
    const Table table(file.write(bytes), {"file"});
    for (Index row = 0; row < table.rows(); ++row)
      format_text_cell(table.text(row, "file") + std::to_string(table.number(row, "time")));
  } else if (parser == "estimator") {
    LinearLength::load(file.write(bytes));
  } else if (parser == "journal") {
    Journal journal({.journal = file.write(bytes)});
    if (journal.find_fingerprints("a") != nullptr)
      journal.replay("a", [](std::string_view) {}, nullptr);
  } else {
    std::abort();
  }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
  const char* parser = std::getenv("GLOTTIS_FUZZ");
  parse(parser == nullptr ? "" : parser, {reinterpret_cast<const char*>(data), size});
  return 0;
} catch (const Error&) {
  return 0;
}
