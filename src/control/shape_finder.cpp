#include "control/shape_finder.hpp"

#include <Eigen/LU>
#include <algorithm>

#include "control/formant_jacobian.hpp"

namespace glottis {

const ShapeFinder& ShapeFinder::shared() {
  static const ShapeFinder finder;
  return finder;
}

TractShape ShapeFinder::operator()(const std::array<Formant, 4>& formants, double length_cm) const {
  constexpr int kIterationCount = 6;
  constexpr double kMaxStepNorm = 1.5;  // In spreads.
  const double scale = std::clamp(length_cm / 17, 0.4, 1.3);
  Eigen::Array3d target_log_formants;
  Eigen::Matrix3d noise_covariance = Eigen::Matrix3d::Zero();
  for (Index k = 0; k < 3; ++k) {
    target_log_formants[k] = std::log(formants[k].frequency);
    noise_covariance(k, k) = square(0.5 * formants[k].sd / formants[k].frequency) + square(0.008);
  }
  Anchor initial = interpolate_anchors(target_log_formants + std::log(scale));
  const TractShape origin = rescale_shape(initial.position.exp(), scale).log();

  // Gauss–Newton iterations toward the most probable shape. Broyden's rule updates the Jacobian,
  // which saves fourteen tube evaluations in each iteration.
  Displacement displacement = Displacement::Zero();
  Eigen::Vector3d error = target_log_formants - plant_.formants(origin).log();
  for (int iteration = 0; iteration < kIterationCount && error.allFinite(); ++iteration) {
    const auto& jacobian = initial.jacobian;
    Displacement step = jacobian.transpose() *
                            (jacobian * jacobian.transpose() + noise_covariance).inverse() *
                            (error + jacobian * displacement) -
                        displacement;
    step /= std::max(step.norm() / kMaxStepNorm, 1.0);
    displacement += step;
    if (iteration + 1 == kIterationCount) break;
    const Eigen::Vector3d next_error =
        target_log_formants - plant_.formants(displace_shape(origin, displacement).log()).log();
    initial.jacobian +=
        (error - next_error - jacobian * step) * step.transpose() / (step.squaredNorm() + 1e-3);
    error = next_error;
  }
  return displace_shape(origin, displacement);
}

ShapeFinder::ShapeFinder() : spreads_(plant_.spreads()) {
  for (std::size_t k = 0; k < anchors_.size(); ++k) {
    const Position position = AreaPlant::position_of(kVowelShapes[k].shape());
    anchors_[k] = {.position = position,
                   .log_formants = plant_.formants(position).log(),
                   .jacobian = compute_formant_jacobian(plant_, position)};
  }
}

ShapeFinder::Anchor ShapeFinder::interpolate_anchors(const Eigen::Array3d& log_formants) const {
  Anchor sum;
  double total_weight = 0;
  for (const Anchor& anchor : anchors_) {
    const double distance =
        ((log_formants - anchor.log_formants) / Eigen::Array3d(0.3, 0.25, 0.5)).square().sum();
    const double weight = 1 / square(square(1 + distance));
    sum.position += weight * anchor.position;
    sum.jacobian += weight * anchor.jacobian;
    total_weight += weight;
  }
  return {.position = sum.position / total_weight,
          .log_formants = log_formants,
          .jacobian = sum.jacobian / total_weight};
}

TractShape ShapeFinder::rescale_shape(TractShape shape, double scale) {
  const double length = shape[kPositions + kLips];
  shape.head<5>() =
      kLarynx.length + (shape.head<5>() - kLarynx.length) *
                           ((scale * length - kLarynx.length) / (length - kLarynx.length));
  shape.segment<5>(kAreas) *= scale;
  return constrain_shape(shape);
}

TractShape ShapeFinder::displace_shape(const TractShape& origin,
                                       const Displacement& displacement) const {
  return constrain_shape((origin + spreads_ * displacement.array()).exp());
}

}  // namespace glottis
