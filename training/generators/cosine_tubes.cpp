#include "generators/cosine_tubes.hpp"

#include <algorithm>

namespace glottis {

std::vector<MeasuredTract> sample_cosine_tubes(Index count, Index cosine_count, Random& random) {
  std::vector<MeasuredTract> tracts(count);
  const Eigen::ArrayXd angles = Eigen::ArrayXd::LinSpaced(40, 0.5, 39.5) * (kPi / 40);
  for (auto& [formants, length] : tracts) {
    length = random.uniform(14, 19);
    Eigen::ArrayXd areas = Eigen::ArrayXd::Ones(angles.size());
    for (Index k = 1; k <= cosine_count; ++k)
      areas += random.uniform(-0.3, 0.3) * (static_cast<double>(k) * angles).cos();
    Tube tube;
    for (const double area : areas)
      tube.sections.push_back({.length = length / 40, .area = std::max(area, 0.1)});
    std::ranges::transform(tube_resonances(tube, 4, {.lossy = false}), formants.begin(),
                           &Resonance::frequency);
  }
  return tracts;
}

}  // namespace glottis
