#include "glottis/tract/area_model.hpp"

#include <algorithm>
#include <string>

namespace glottis {

TractShape constrain_shape(TractShape shape) {
  double previous_position = kLarynx.length;
  for (Index k = 0; k <= kLips; ++k) {
    previous_position = shape[kPositions + k] = std::clamp(
        shape[kPositions + k], previous_position + 0.2, 26 - 0.25 * static_cast<double>(kLips - k));
  }
  shape.segment<5>(kAreas) = shape.segment<5>(kAreas).max(0.1).min(16);
  shape.tail<4>() = shape.tail<4>().max(0.25).min(4);
  return shape;
}

double interpolate_area(const TractShape& shape, double x, TubeSection larynx) {
  if (x <= larynx.length) return larynx.area;
  double start_position = larynx.length;
  double start_area = larynx.area;
  for (Index k = 0; k < kLips; ++k) {
    const double end_position = shape[kPositions + k];
    const double end_area = shape[kAreas + k];
    if (x <= end_position) {
      const double warped =
          std::pow((end_position - x) / (end_position - start_position), shape[kExponents + k]);
      return (end_area + start_area) / 2 + (end_area - start_area) / 2 * std::cos(kPi * warped);
    }
    start_position = end_position;
    start_area = end_area;
  }
  return shape[kAreas + kLips];
}

Tube tube_of(const TractShape& shape, TubeSection larynx) {
  for (Index k = 0; k < shape.size(); ++k) {
    require(std::isfinite(shape[k]) && shape[k] > 0, "{} must be positive and finite, got {}",
            kShapeNames[k], shape[k]);
    if (k == 0 || k >= kAreas) continue;
    require(shape[k] >= shape[k - 1], "{} must be at least {} ({}), got {}", kShapeNames[k],
            kShapeNames[k - 1], shape[k - 1], shape[k]);
  }
  const double length = shape[kPositions + kLips] / kTractSections;
  Tube tube{.sections = std::vector<TubeSection>(kTractSections)};
  for (Index k = 0; k < kTractSections; ++k)
    tube.sections[k] = {
        .length = length,
        .area = interpolate_area(shape, (static_cast<double>(k) + 0.5) * length, larynx)};
  return tube;
}

TractShape NamedShape::shape() const {
  TractShape parameters = TractShape::Ones();
  std::ranges::copy(values, parameters.begin());
  return parameters;
}

TractShape vowel_shape(std::string_view name) {
  std::string valid_names;
  for (const NamedShape& vowel : kVowelShapes) {
    if (vowel.name == name || vowel.ascii == name) return vowel.shape();
    valid_names.append(1, ' ').append(vowel.name);
    if (vowel.ascii != vowel.name) valid_names.append(" (").append(vowel.ascii).append(")");
  }
  throw Error("there is no vowel '{}'; the vowels are{}", name, valid_names);
}

}  // namespace glottis
