#include "glottis/view/excerpt.hpp"

#include "batch/analysis_task.hpp"
#include "glottis/core/multirate_buffer.hpp"
#include "page.hpp"
#include "plot/spectrogram.hpp"

namespace glottis {
namespace {

// Copies the `times` of `part`, which starts at `part_start`, into `whole`, which starts at
// `start`.
void copy_segment(const Signal& part, double part_start, TimeRange times, double start,
                  Signal& whole) {
  const auto to_index = [&](double time) { return std::lround(time * whole.rate); };
  const Index to = std::min(to_index(times.start) - to_index(start), whole.size());
  const Index from = std::min(to_index(times.start) - to_index(part_start), part.size());
  const Index count = std::min(
      {to_index(times.end) - to_index(times.start), part.size() - from, whole.size() - to});
  whole.samples.segment(to, count) = part.samples.segment(from, count);
}

// Its rows are formant frames. Each chunk also fills its own part of the excerpt's signals.
struct ExcerptAnalysis : StatelessAnalysis<FormantFrame> {
  static double get_overlap_seconds(const StageOptions& stages) {
    return compute_overlap_seconds(Stage::kCycles, stages);
  }

  std::vector<FormantFrame> map(AnalysisContext& context) const {
    const TimeRange times = context.get_chunk().output_range;
    copy_segment(resample(context.get_samples(), kRate16k), context.get_chunk().get_origin(), times,
                 excerpt->start, excerpt->sound);
    if (!is_analysed) return {};
    copy_segment(resample(context.get_flow(), kRate8k), times.start, times, excerpt->start,
                 excerpt->flow);
    return context.resample_frames(context.get_formants());
  }

  Excerpt* excerpt;
  bool is_analysed;
};

}  // namespace

Excerpt read_excerpt(const std::string& path, const BatchOptions& options, bool analysed,
                     const BatchListener& listener) {
  Excerpt excerpt{.title = std::filesystem::path(path).filename(), .start = options.range.start};
  const auto create_task = [&](const FileContext& file) {
    const double duration = std::min(options.range.end, file.reader.duration()) - excerpt.start;
    require(duration > 0, "it has no samples to show");
    check_view_duration(duration);
    excerpt.sound = {.samples = Eigen::ArrayXf::Zero(std::lround(duration * kRate16k)),
                     .rate = kRate16k};
    if (analysed)
      excerpt.flow = {.samples = Eigen::ArrayXf::Zero(std::lround(duration * kRate8k)),
                      .rate = kRate8k};
    const auto append_frames = [&](std::span<const FormantFrame> frames) {
      excerpt.frames.insert(excerpt.frames.end(), frames.begin(), frames.end());
    };
    return make_analysis_task(file, ExcerptAnalysis{.excerpt = &excerpt, .is_analysed = analysed},
                              {}, {.observe = append_frames});
  };
  BatchListener strict = listener;
  strict.failure = [](const std::string& file, const std::string& cause) {
    throw Error("{}: {}", file, cause);
  };
  run_batch(std::array{Input{.path = path}}, create_task, options, strict);
  return excerpt;
}

std::string plot_tracks(const Excerpt& excerpt) {
  std::vector<FormantFrame> frames;  // No more than can be told apart.
  for (std::size_t n = 0; n < excerpt.frames.size(); n += 1 + excerpt.frames.size() / 4000)
    frames.push_back(excerpt.frames[n]);
  Chart tracks{
      .title = excerpt.title, .x_label = "Time (s)", .y_label = "Frequency (Hz)", .series = {}};
  for (std::size_t k = 0; k < 4; ++k) {
    tracks.series.push_back(
        make_series('F' + std::to_string(k + 1) + ", 95%", frames,
                    [&](const FormantFrame& frame) { return frame.formants[k].frequency; }));
    for (const FormantFrame& frame : frames)
      tracks.series.back().margins.push_back(1.96 * frame.formants[k].sd);
  }
  tracks.backdrop = plot_spectrogram(excerpt.sound, excerpt.start, 6000);
  tracks.height = 460;
  Chart pitch{.title = "",
              .x_label = "Time (s)",
              .y_label = "Pitch (Hz)",
              .series = {make_series("F0", frames, std::mem_fn(&FormantFrame::f0))}};
  pitch.x_range = tracks.backdrop->x_range;
  pitch.height = 200;
  return to_svg(std::array{tracks, pitch});
}

std::string make_recording_page(const Excerpt& excerpt) {
  const auto track = [&](auto value) {
    return encode_int16_base64(Eigen::ArrayXf::NullaryExpr(
        std::ssize(excerpt.frames),
        [&](Index n) { return static_cast<float>(std::min(value(excerpt.frames[n]), 32000.0)); }));
  };
  nlohmann::json data{
      {"title", excerpt.title},
      {"start", excerpt.start},
      {"firstFrame", excerpt.frames.empty() ? 0 : excerpt.frames.front().time},
      {"sound", encode_sound_base64(excerpt.sound.samples)},
      {"flow", encode_sound_base64(excerpt.flow.samples)},
      {"pitchTenths", track([](const FormantFrame& frame) { return 10 * frame.f0; })},
      {"tiers", nlohmann::json::array()}};
  for (std::size_t k = 0; k < 4; ++k) {
    data["formants"].push_back(
        track([&](const FormantFrame& frame) { return frame.formants[k].frequency; }));
    data["sds"].push_back(track([&](const FormantFrame& frame) { return frame.formants[k].sd; }));
  }
  for (const Tier& tier : excerpt.labels.tiers) {
    nlohmann::json labels = nlohmann::json::array();
    for (const auto& [start, end, text] : tier.annotations) {
      if (!text.empty() && end >= excerpt.start &&
          start <= excerpt.start + excerpt.sound.duration())
        labels.push_back({start, end, text});
    }
    data["tiers"].push_back({{"name", tier.name}, {"labels", labels}});
  }
  return assemble_page(page_files::get_text(page_files::kRecordingHtml),
                       page_files::get_text(page_files::kRecordingJs), data);
}

}  // namespace glottis
