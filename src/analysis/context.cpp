#include "glottis/analysis/context.hpp"

#include "armax/source_estimation.hpp"
#include "formants/stage.hpp"
#include "glottis/pitch/sedreams.hpp"
#include "pitch/egg.hpp"
#include "pitch/gci_network.hpp"
#include "pitch/stage.hpp"

namespace glottis {
namespace {

// Seconds after which the best path through the GCI candidates no longer depends on its start.
constexpr double kGciSelectionSeconds = 0.2;
// The same for joint fits, which propagate from cycle to cycle.
constexpr double kMinCycleOverlapSeconds = 1;

template <class Value, class Compute>
const Value& memoise(std::optional<Value>& value, Compute compute) {
  return value ? *value : value.emplace(compute());
}

// The `marks` inside a chunk, in its local time.
std::vector<double> localise_marks(const ClosureMarks& marks, const Chunk& chunk,
                                   const MultirateBuffer& speech) {
  const double end = chunk.get_origin() + static_cast<double>(speech.size()) / kRate8k;
  std::vector<double> times(std::ranges::lower_bound(marks.times, chunk.get_origin()),
                            std::ranges::lower_bound(marks.times, end));
  times.erase(std::ranges::unique(times).begin(), times.end());
  for (double& time : times) time -= chunk.get_origin();
  const double delay = marks.from_egg ? estimate_microphone_delay(speech, times) : 0;
  for (double& time : times) time += delay;
  return times;
}

void check_marks(const std::optional<ClosureMarks>& marks) {
  if (!marks) return;
  double previous = -HUGE_VAL;
  for (const double time : marks->times) {
    require(std::isfinite(time) && time >= previous,
            "`closures` must be finite and ascending, got {} after {}", time, previous);
    previous = time;
  }
}

}  // namespace

double compute_overlap_seconds(Stage stage, const StageOptions& options) {
  check_marks(options.gci.marks);
  const double pitch = PitchStage::get_overlap_seconds(options.models.pitch);
  if (stage == Stage::kPitch) return pitch;
  const auto compute_formant_overlap = [&] {
    return std::max(pitch, FormantStage::get_overlap_seconds(options.models.formants));
  };
  if (stage == Stage::kFormants) return compute_formant_overlap();
  const double gci = std::max(pitch, GciNetwork(options.models.closures).get_overlap_seconds()) +
                     kGciSelectionSeconds;
  if (stage == Stage::kGci) return gci;
  check_source_options(options.source_method, options.inverse_filtering, options.models.source);
  return std::max({compute_formant_overlap(), gci, kMinCycleOverlapSeconds});
}

struct AnalysisContext::Cache {
  std::optional<PitchedSpeech> speech;
  std::optional<std::vector<FormantFrame>> raw_formants;
  std::array<std::optional<std::vector<FormantFrame>>, 2> formants;  // By `PoleRefinement`.
  std::optional<std::vector<double>> network_gci_times;
  std::optional<std::vector<double>> gci_times;
  std::optional<float> polarity;
  std::optional<SourceEstimate> source;
  std::optional<Signal> flow;
};

AnalysisContext::AnalysisContext(SignalView samples, const Chunk& chunk,
                                 const RecordingInfo& recording, const StageOptions& options)
    : samples_(samples),
      chunk_(chunk),
      recording_(recording),
      options_(options),
      cache_(std::make_unique<Cache>()) {}

AnalysisContext::~AnalysisContext() = default;

const PitchedSpeech& AnalysisContext::get_speech() {
  return memoise(cache_->speech, [&] { return PitchedSpeech(samples_, options_.models.pitch); });
}

std::span<const PitchFrame> AnalysisContext::get_pitch() { return get_speech().pitch; }

std::span<const FormantFrame> AnalysisContext::get_formants(PoleRefinement refinement) {
  const MultirateBuffer& speech = get_speech().speech;
  return memoise(cache_->formants[refinement == PoleRefinement::kOn ? 1 : 0], [&] {
    std::vector<FormantFrame> frames = memoise(cache_->raw_formants, [&] {
      std::vector<FormantFrame> raw_frames;
      raw_frames.reserve(get_pitch().size());
      FormantStage(options_.models.formants).process(speech, get_pitch(), raw_frames);
      return raw_frames;
    });
    FormantFinaliser(samples_.rate, refinement).finalise(speech, 0, frames);
    return frames;
  });
}

std::span<const double> AnalysisContext::get_network_gci_times() {
  return memoise(cache_->network_gci_times,
                 [&] { return GciNetwork(options_.models.closures)(get_speech()); });
}

// Li et al. take the polarity as known, so their methods use the default method's.
float AnalysisContext::get_polarity() {
  return memoise(cache_->polarity,
                 [&] { return estimate_polarity(get_speech().speech, get_network_gci_times()); });
}

std::span<const double> AnalysisContext::get_gci_times() {
  const GciSource& source = options_.gci;
  const bool is_armax_lf = options_.source_method != SourceMethod::kDefault;
  if (!source.marks && !is_armax_lf && source.method == ClosureMethod::kNetwork)
    return get_network_gci_times();
  return memoise(cache_->gci_times, [&] {
    if (source.marks) return localise_marks(*source.marks, chunk_, get_speech().speech);
    if (source.method == ClosureMethod::kEgg) return detect_egg_gci_times(samples_);
    return detect_sedreams_gci_times(get_speech(), is_armax_lf ? get_polarity() : 0);
  });
}

std::span<const SourceCycle> AnalysisContext::get_cycles() {
  const auto estimate = [&] {
    const MultirateBuffer& speech = get_speech().speech;
    if (options_.source_method != SourceMethod::kDefault)
      return estimate_armax_lf_source(speech, get_gci_times(), get_polarity(),
                                      options_.source_method, options_.models.source);
    // Inverse filtering needs the closed-glottis formants, and pole refinement is biased away from
    // those.
    return estimate_source(speech, get_gci_times(), get_formants(PoleRefinement::kOff),
                           options_.inverse_filtering, options_.models.source);
  };
  return memoise(cache_->source, estimate).rows;
}

const Signal& AnalysisContext::get_flow() {
  return memoise(cache_->flow, [&] {
    get_cycles();
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): `get_cycles` sets it.
    const Signal flow = compute_flow(*cache_->source, samples_.rate);
    const auto find_index = [&](double time) {
      return std::clamp<Index>(find_first_sample(time, samples_.rate) - chunk_.first_sample, 0,
                               samples_.size());
    };
    const Index first = find_index(chunk_.output_range.start);
    return Signal{
        .samples = flow.samples.segment(first, find_index(chunk_.output_range.end) - first),
        .rate = samples_.rate};
  });
}

}  // namespace glottis
