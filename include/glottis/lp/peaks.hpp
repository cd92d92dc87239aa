#pragma once

#include <algorithm>
#include <vector>

#include "glottis/lp/predictor.hpp"

namespace glottis {

/// The peak picking of Gowda et al. (2021): where the all-pole spectrum in dB, convolved with the
/// derivative of a Gaussian, crosses zero downward. The Gaussian is 100 Hz wide at half its height.
class PeakPicker {
 public:
  template <class = void>
  PeakPicker(Index order, double sample_rate)
      : bin_count_(std::lround(sample_rate / 2 / kNominalSpacingHz)),
        spacing_(sample_rate / 2 / static_cast<double>(bin_count_)),
        inverse_power_(order, bin_count_ + 1, spacing_ / sample_rate),
        log_inverse_power_(bin_count_ + 1 + 2 * kKernelRadius),
        slope_(bin_count_ + 1) {
    const auto sigma = static_cast<float>(100 / 2.3548 / spacing_);
    const Eigen::ArrayXf offsets =
        Eigen::ArrayXf::LinSpaced(2 * kKernelRadius + 1, -kKernelRadius, kKernelRadius);
    kernel_ = -offsets * (-0.5F * (offsets / sigma).square()).exp();
  }

  /// The frequencies of the five highest peaks, ascending.
  template <class = void>
  std::vector<double> operator()(const Predictor& a) {
    float* log_inverse_power = &log_inverse_power_[kKernelRadius];
    inverse_power_(a, log_inverse_power);
    simd::log_above(log_inverse_power, bin_count_ + 1, 1e-12F);
    for (Index k = 1; k <= kKernelRadius; ++k) {  // The spectrum mirrors at both ends.
      log_inverse_power[-k] = log_inverse_power[k];
      log_inverse_power[bin_count_ + k] = log_inverse_power[bin_count_ - k];
    }
    simd::correlate(kernel_.data(), kernel_.size(), log_inverse_power_.data(), 1, slope_.data(),
                    slope_.size());
    std::vector<double> peaks;
    for (Index k = 1; k + 1 < bin_count_; ++k) {
      if (slope_[k] > 0 && slope_[k + 1] <= 0) {
        peaks.push_back((static_cast<double>(k) + slope_[k] / (slope_[k] - slope_[k + 1])) *
                        spacing_);
      }
    }
    const auto get_log_inverse_power = [&](double frequency) {
      return log_inverse_power[std::lround(frequency / spacing_)];
    };
    while (peaks.size() > 5)
      peaks.erase(std::ranges::max_element(peaks, {}, get_log_inverse_power));
    return peaks;
  }

 private:
  static constexpr double kNominalSpacingHz = 15.625;
  static constexpr Index kKernelRadius = 10;

  Index bin_count_;
  double spacing_;
  InversePower inverse_power_;
  Eigen::ArrayXf log_inverse_power_;  // ln|A|², which is low where the spectrum is high.
  Eigen::ArrayXf slope_;
  Eigen::ArrayXf kernel_;
};

}  // namespace glottis
