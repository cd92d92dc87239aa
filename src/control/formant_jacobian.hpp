#pragma once

#include <Eigen/Core>

#include "glottis/control/plant.hpp"

namespace glottis {

/// The derivatives of ln F1 to ln F3 with respect to each articulator, in units of its spread.
inline Eigen::Matrix3Xd compute_formant_jacobian(const Plant& plant, const Position& position) {
  constexpr double kStep = 0.05;
  const Position spreads = plant.spreads();
  const Eigen::Array3d formants = plant.formants(position);
  Eigen::Matrix3Xd jacobian(3, position.size());
  for (Index k = 0; k < position.size(); ++k) {
    Position perturbed = position;
    perturbed[k] += kStep * spreads[k];
    jacobian.col(k) = (plant.formants(plant.possible(perturbed)) / formants).log() / kStep;
  }
  return jacobian.array().isFinite().select(jacobian, 0);
}

}  // namespace glottis
