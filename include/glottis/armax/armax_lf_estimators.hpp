#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string_view>

#include "glottis/armax/dyprog.hpp"
#include "glottis/armax/solver.hpp"
#include "glottis/nn/runner.hpp"

/// The estimators of Li et al., "Modeling and estimation of vocal tract and glottal source
/// parameters using ARMAX-LF model". They fit one period at a time, in the time domain.
namespace glottis {

struct PeriodFit {
  LfShape shape;
  double te_offset = 0;  ///< The time from the cycle's closure to Te, in samples.
  ArmaxModel tract;
};

/// One period of speech, from a little before its closure, with history for the regression.
class PeriodRegression {
 public:
  template <class = void>
  PeriodRegression(const MultirateBuffer& speech, const Cycle& cycle, float sign,
                   ArmaxOrders orders)
      : orders_(orders), period_(cycle.period * kRate16k) {
    // A short period has too few samples for the coefficients, so the regression extends into the
    // next.
    const Index rows = std::max<Index>(std::lround(period_), 2 * (orders.poles + orders.zeros));
    const Index first = std::lround(cycle.closure * kRate16k - period_ / 2) - orders.poles;
    gci_position_ = cycle.closure * kRate16k - static_cast<double>(first);
    speech_ = (sign * Eigen::ArrayXf::Map(speech.get_samples_16k(0) + first, rows + orders.poles))
                  .cast<double>();
  }

  template <class = void>
  [[nodiscard]] PeriodFit fit(const LfShape& shape, double te_offset) const {
    return {
        .shape = shape,
        .te_offset = te_offset,
        .tract = fit_armax(
            speech_, make_pulse_train(shape, period_, gci_position_ + te_offset, speech_.size()),
            orders_)};
  }

  /// The best of `fit_at_shift(te_offset)` over the shifts within half a millisecond. A source that
  /// is one sample late loses the antiformants, and an early one only uses up surplus order, so
  /// near ties select the earlier shift.
  template <class FitAtShift>
  static PeriodFit find_best_shift(int stride, FitAtShift fit_at_shift) {
    PeriodFit best = fit_at_shift(-8);
    for (int te_offset = stride - 8; te_offset <= 8; te_offset += stride) {
      PeriodFit next = fit_at_shift(te_offset);
      if (next.tract.error < 0.9 * best.tract.error) best = std::move(next);
    }
    return best;
  }

  /// The second stage of Li et al.: the tract for a known shape.
  template <class = void>
  [[nodiscard]] PeriodFit align(const LfShape& shape) const {
    return find_best_shift(1, [&](int te_offset) { return fit(shape, te_offset); });
  }

  /// The baseline's iteration: at each shift, a search over shapes that solves the tract at every
  /// step.
  template <class = void>
  [[nodiscard]] PeriodFit iterate(const LfShape& start) const {
    return find_best_shift(2, [&](int te_offset) {
      const auto error = [&](const LfShape& shape) { return fit(shape, te_offset).tract.error; };
      return fit(search_shapes(start, 40, error), te_offset);
    });
  }

 private:
  ArmaxOrders orders_;
  double period_;
  double gci_position_;
  Eigen::ArrayXd speech_;
};

/// The networks of Li et al.: SW-DNN on the speech waveform and GSD-DNN on IAIF's flow derivative.
/// They were trained only on that paper's seven filters.
class ArmaxLfNetwork {
 public:
  static constexpr Index kFeatureCount = 700;

  /// The output layout: Tp, Te, Ta, and Ee, which is always 1 in training.
  static constexpr std::string_view kTask = "paper-lf-1";
  static constexpr Index kTp = 0;
  static constexpr Index kTe = 1;
  static constexpr Index kTa = 2;
  static constexpr Index kOutputCount = 4;

  static std::string_view get_features_name(bool uses_source_input) {
    return uses_source_input ? "three-periods-of-source-1" : "three-periods-of-speech-1";
  }

  ArmaxLfNetwork(bool uses_source_input, const std::optional<Mlp>& model)
      : mlp_(model ? *model : Mlp::load_builtin(uses_source_input ? "gsd-dnn" : "sw-dnn")) {
    mlp_.expect(get_features_name(uses_source_input), kFeatureCount, kTask, kOutputCount);
  }

  /// Three periods from the closure before, at a peak of 1 and padded with zeros.
  template <class = void>
  static Eigen::ArrayXf features(const float* x, const Cycle& cycle, float sign) {
    Eigen::ArrayXf periods(
        std::min<Index>(std::lround(3 * cycle.period * kRate16k), kFeatureCount));
    extract_frame(x + std::lround((cycle.closure - cycle.period) * kRate16k), 0, periods);
    Eigen::ArrayXf padded = Eigen::ArrayXf::Zero(kFeatureCount);
    padded.head(periods.size()) = sign * periods;
    return padded;
  }

  template <class = void>
  std::vector<LfShape> operator()(const float* x, std::span<const Cycle> cycles, float sign) const {
    RowMatrix rows(std::ssize(cycles), kFeatureCount);
    for (Index k = 0; k < rows.rows(); ++k) rows.row(k) = features(x, cycles[k], sign);
    const RowMatrix outputs = run_mlp(mlp_, rows);
    std::vector<LfShape> shapes;
    for (const auto& out : outputs.rowwise()) {
      const auto get_bounded_output = [&](Index k) {
        return out[k] > 1e-3F ? std::min(out[k], 1.0F) : 1e-3;
      };
      shapes.push_back(
          LfParameters::from_shape(
              {get_bounded_output(kTp), get_bounded_output(kTe), get_bounded_output(kTa)}, 0)
              .bounded()
              .shape());
    }
    return shapes;
  }

 private:
  Mlp mlp_;
};

}  // namespace glottis
