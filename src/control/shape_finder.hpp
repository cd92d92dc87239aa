#pragma once

#include <array>

#include "glottis/control/area_plant.hpp"
#include "glottis/formants/frame.hpp"

namespace glottis {

/// Finds a tract shape with given formants. Many shapes have the same F1 to F3, so it chooses the
/// one nearest to a weighted mean of the named vowels with the closest formants, scaled to the
/// speaker. It is stateless, and its result is a smooth function of the formants.
class ShapeFinder {
 public:
  static const ShapeFinder& shared();

  /// `length_cm` is the speaker's mean tract length.
  [[nodiscard]] TractShape operator()(const std::array<Formant, 4>& formants,
                                      double length_cm) const;

 private:
  using Displacement = Eigen::Matrix<double, 14, 1>;
  struct Anchor {
    TractShape position = TractShape::Zero();
    Eigen::Array3d log_formants = Eigen::Array3d::Zero();
    Eigen::Matrix<double, 3, 14> jacobian = Eigen::Matrix<double, 3, 14>::Zero();
  };

  ShapeFinder();

  [[nodiscard]] Anchor interpolate_anchors(const Eigen::Array3d& log_formants) const;

  // The larynx has a fixed length, so the rest of the tract absorbs the change.
  static TractShape rescale_shape(TractShape shape, double scale);

  [[nodiscard]] TractShape displace_shape(const TractShape& origin,
                                          const Displacement& displacement) const;

  AreaPlant plant_;
  TractShape spreads_;
  std::array<Anchor, kVowelShapes.size()> anchors_;
};

}  // namespace glottis
