#pragma once

#include "glottis/analysis/analysis.hpp"
#include "glottis/control/invert.hpp"

namespace glottis {

class InverseAnalysis : public StatelessAnalysis<ShapeFrame> {
 public:
  explicit InverseAnalysis(const InverseOptions& options);

  static double get_overlap_seconds(const StageOptions& stages);
  std::vector<ShapeFrame> map(AnalysisContext& context) const;

 private:
  std::optional<Mlp> network_;  // For `InverseMethod::kPaper`.
};

}  // namespace glottis
