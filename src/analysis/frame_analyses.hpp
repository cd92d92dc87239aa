#pragma once

#include "glottis/analysis/analysis.hpp"
#include "glottis/formants/formants.hpp"

/// The analyses that give a row for each frame or closure. Each `make_stage_options` throws if its
/// options are invalid.
namespace glottis {

class PlpDnnTracker;

StageOptions make_stage_options(const PitchOptions& options);
StageOptions make_stage_options(const FormantOptions& options);
StageOptions make_stage_options(const ClosureOptions& options);

class PitchAnalysis : public StatelessAnalysis<PitchFrame> {
 public:
  explicit PitchAnalysis(const PitchOptions& options) : step_(options.step) {}

  static double get_overlap_seconds(const StageOptions& stages) {
    return compute_overlap_seconds(Stage::kPitch, stages);
  }
  std::vector<PitchFrame> map(AnalysisContext& context) const {
    return context.resample_frames(context.get_pitch(), step_);
  }

 private:
  double step_;
};

class FormantAnalysis : public StatelessAnalysis<FormantFrame> {
 public:
  explicit FormantAnalysis(FormantOptions options);

  [[nodiscard]] double get_overlap_seconds(const StageOptions& stages) const;
  std::vector<FormantFrame> map(AnalysisContext& context) const;

 private:
  std::vector<FormantFrame> track_qcp_fb(AnalysisContext& context) const;

  FormantOptions options_;
  std::shared_ptr<const PlpDnnTracker> plp_dnn_;
};

/// Its rows are times.
struct ClosureAnalysis : StatelessAnalysis<double> {
  static double get_overlap_seconds(const StageOptions& stages) {
    return compute_overlap_seconds(Stage::kGci, stages);
  }
  static std::vector<double> map(AnalysisContext& context);
};

}  // namespace glottis
