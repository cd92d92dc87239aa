#include "analysis/frame_analyses.hpp"

#include "glottis/formants/dp.hpp"
#include "glottis/formants/plp_dnn.hpp"

namespace glottis {

StageOptions make_stage_options(const PitchOptions& options) {
  return {.models = {.pitch = validate_options(options).model}};
}

StageOptions make_stage_options(const FormantOptions& options) {
  validate_options(options);
  using enum FormantMethod;
  const std::string_view method = kFormantMethodNames[std::to_underlying(options.method)];
  require(!options.lp || options.method != kNetwork,
          "`lp` is not supported with method 'network'; use 'dp' or 'plp-dnn'");
  require(options.method == kPlpDnn || (options.refine && !options.rasta),
          "`rasta`, and 'none' for `lp`, are not supported with method '{}'; use 'plp-dnn'",
          method);
  require(!options.rasta || !options.model,
          "give `rasta` or `model`, not both: a model names its own features");
  require(!options.model || options.method != kDp,
          "`model` is not supported with method 'dp'; use 'network' or 'plp-dnn'");
  require(!options.closures || options.uses_closures(),
          "`closures` needs a qcp fit of method 'dp' or 'plp-dnn', got method '{}'", method);
  return {.models = {.formants = options.method == kNetwork ? options.model : std::nullopt},
          .gci = {.marks = options.closures}};
}

StageOptions make_stage_options(const ClosureOptions& options) {
  require(!options.model || options.method == ClosureMethod::kNetwork,
          "`model` is not supported with method '{}'; use 'network'",
          kClosureMethodNames[std::to_underlying(options.method)]);
  return {.models = {.closures = options.model}, .gci = {.method = options.method}};
}

FormantAnalysis::FormantAnalysis(FormantOptions options) : options_(std::move(options)) {
  if (options_.method == FormantMethod::kPlpDnn)
    plp_dnn_ = std::make_shared<PlpDnnTracker>(options_.rasta, options_.model);
}

double FormantAnalysis::get_overlap_seconds(const StageOptions& stages) const {
  constexpr double kDpSeconds = 1;  // After this, the best path no longer depends on its start.
  if (options_.method == FormantMethod::kNetwork)
    return compute_overlap_seconds(Stage::kFormants, stages);
  return std::max(compute_overlap_seconds(Stage::kPitch, stages),
                  plp_dnn_ ? plp_dnn_->get_overlap_seconds() : kDpSeconds);
}

std::vector<FormantFrame> FormantAnalysis::map(AnalysisContext& context) const {
  if (options_.method == FormantMethod::kNetwork)
    return context.resample_frames(context.get_formants(), options_.step);
  return context.resample_frames<FormantFrame>(track_qcp_fb(context), options_.step);
}

std::vector<FormantFrame> FormantAnalysis::track_qcp_fb(AnalysisContext& context) const {
  const PitchedSpeech& voice = context.get_speech();
  if (plp_dnn_ && !options_.refine) return (*plp_dnn_)(voice, nullptr);
  QcpFbAnalyser lp(voice.speech, options_.get_lp_method(),
                   options_.uses_closures() ? context.get_gci_times() : std::span<const double>());
  return plp_dnn_ ? (*plp_dnn_)(voice, &lp) : track_by_dp(voice, lp);
}

std::vector<double> ClosureAnalysis::map(AnalysisContext& context) {
  const Chunk& chunk = context.get_chunk();
  std::vector<double> times;
  for (const double local_time : context.get_gci_times()) {
    if (const double time = chunk.get_origin() + local_time; chunk.output_range.contains(time))
      times.push_back(time);
  }
  return times;
}

std::vector<PitchFrame> track_pitch(SignalView sound, const PitchOptions& options) {
  return run_analysis(sound, PitchAnalysis(options), make_stage_options(options));
}

std::vector<FormantFrame> track_formants(SignalView sound, const FormantOptions& options) {
  const StageOptions stages = make_stage_options(options);
  return run_analysis(sound, FormantAnalysis(options), stages);
}

std::vector<double> find_closures(SignalView sound, const ClosureOptions& options) {
  return run_analysis(sound, ClosureAnalysis(), make_stage_options(options));
}

}  // namespace glottis
