#include "glottis/core/statistics.hpp"

namespace glottis {

double quantile(std::vector<double> values, double fraction) {
  std::erase_if(values, [](double value) { return !is_present(value); });
  if (values.empty()) return kAbsent;
  const double position = fraction * static_cast<double>(values.size() - 1);
  const auto lower = values.begin() + static_cast<Index>(position);
  std::ranges::nth_element(values, lower);
  if (lower + 1 == values.end()) return *lower;
  return std::lerp(*lower, *std::min_element(lower + 1, values.end()),
                   position - std::floor(position));
}

}  // namespace glottis
