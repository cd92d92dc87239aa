#pragma once

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include "glottis/armax/lf_parameters.hpp"
#include "glottis/core/optimise.hpp"
#include "glottis/core/statistics.hpp"
#include "glottis/core/viterbi.hpp"
#include "glottis/core/windows.hpp"
#include "glottis/flow/inverse_filters.hpp"

namespace glottis {

/// `size` samples of a train of LF pulses with Ee = 1, one of which has its Te at sample
/// `te_position`.
template <class = void>
Eigen::ArrayXd make_pulse_train(const LfShape& shape, double period, double te_position,
                                Index size) {
  const LfPulse pulse(shape);
  Eigen::ArrayXf train(size);
  for (Index n = 0; n < size;) {
    const double position = (static_cast<double>(n) - te_position) / period + shape.te;
    const double phase = position - std::floor(position);
    const Index count =
        std::clamp<Index>(static_cast<Index>(std::ceil((1 - phase) * period)), 1, size - n);
    pulse.sample(phase, 1 / period, as_span(train).subspan(n, count));
    n += count;
  }
  return train.cast<double>();
}

template <class = void>
double correlation(const Eigen::ArrayXd& a, const Eigen::ArrayXd& b) {
  const Eigen::ArrayXd x = a - a.mean();
  const Eigen::ArrayXd y = b - b.mean();
  return (x * y).sum() / std::sqrt(x.square().sum() * y.square().sum() + 1e-300);
}

/// DyProg (Kane and Gobl 2013): fits LF cycles to a flow derivative by a search over Rd, a
/// minimum-cost path through the cycles, and a refinement of each.
class DyProg {
 public:
  template <class = void>
  DyProg() : shape_distances_(compute_shape_distances()) {}

  struct Result {
    LfShape shape;
    double strength = 0;  ///< Ee, the derivative's negative peak.
  };

  template <class = void>
  std::vector<Result> operator()(const PaddedSignal& derivative, std::span<const Cycle> cycles) {
    std::vector<Frame> frames;
    Viterbi viterbi;
    for (const Cycle& cycle : cycles) {
      Frame frame = extract_cycle(derivative, cycle);
      const std::array<float, kCandidateCount> costs = choose_candidates(frame);
      const double stationarity =
          frames.empty() ? 0 : std::max(correlation(frames.back().spectrum, frame.spectrum), 0.0);
      viterbi.add_step(costs, [&](Index from, Index to) {
        return static_cast<float>(
            0.3 * stationarity *
            shape_distances_(frames.back().candidates[from], frame.candidates[to]));
      });
      frames.push_back(std::move(frame));
    }
    const std::vector<Index> path = viterbi.best_path();
    std::vector<Result> results;
    for (Index k = 0; k < std::ssize(frames); ++k) {
      std::vector<double> neighbour_rds;
      for (Index n = std::max<Index>(k - 2, 0); n <= std::min(k + 2, std::ssize(frames) - 1); ++n) {
        neighbour_rds.push_back(get_rd(frames[n].candidates[path[n]]));
      }
      results.push_back({.shape = refine_shape(frames[k], LfShape::from_rd(median(neighbour_rds))),
                         .strength = frames[k].strength});
    }
    return results;
  }

 private:
  static constexpr Index kShapeCount = 11;
  static constexpr Index kCandidateCount = 5;

  struct Frame {
    double period = 0;       // In samples.
    double te_position = 0;  // The negative peak's position in the frame.
    double strength = 0;
    Eigen::ArrayXd window;
    Eigen::ArrayXd waveform;
    Eigen::ArrayXd spectrum;
    std::array<Index, kCandidateCount> candidates{};
  };

  static double get_rd(Index shape) { return 0.3 + 0.17 * static_cast<double>(shape); }

  template <class = void>
  static Eigen::ArrayXXd compute_shape_distances() {
    const auto pulse = [](Index shape) {
      return make_pulse_train(LfShape::from_rd(get_rd(shape)), 200, 130, 200);
    };
    return Eigen::ArrayXXd::NullaryExpr(kShapeCount, kShapeCount, [&](Index a, Index b) {
      return std::max(1 - std::abs(correlation(pulse(a), pulse(b))), 0.0);
    });
  }

  // In dB up to 2.5 kHz.
  template <class = void>
  Eigen::ArrayXd compute_log_spectrum(const Eigen::ArrayXd& waveform) {
    const double scale = 1 / (waveform.abs().maxCoeff() + 1e-300);
    Eigen::ArrayXf::Map(fft_.samples().data(), 1024).setZero().head(waveform.size()) =
        (scale * waveform).cast<float>();
    fft_.forward();
    return (Eigen::ArrayXcf::Map(fft_.spectrum().data() + 1, 160).abs2() + 1e-9F)
        .log()
        .cast<double>();
  }

  template <class = void>
  Frame extract_cycle(const PaddedSignal& derivative, const Cycle& cycle) {
    const Index period = std::lround(cycle.period * kRate16k);
    const auto samples = Eigen::ArrayXf::Map(
        derivative.data() + std::lround(cycle.closure * kRate16k) - period, 2 * period);
    Index peak = 0;
    const Index radius = period / 8;
    const double strength = -samples.segment(period - radius, 2 * radius + 1).minCoeff(&peak);
    Frame frame{.period = cycle.period * kRate16k,
                .te_position = static_cast<double>(period - radius + peak),
                .strength = std::max(strength, 0.0),
                .window = hann(2 * period).cast<double>()};
    frame.waveform = samples.cast<double>() * frame.window;
    frame.spectrum = compute_log_spectrum(frame.waveform);
    return frame;
  }

  template <class = void>
  static Eigen::ArrayXd synthesise_frame(const Frame& frame, const LfShape& shape) {
    return make_pulse_train(shape, frame.period, frame.te_position, frame.waveform.size()) *
           frame.window;
  }

  template <class = void>
  std::array<float, kCandidateCount> choose_candidates(Frame& frame) {
    std::array<std::pair<float, Index>, kShapeCount> ranked;
    for (Index shape = 0; shape < kShapeCount; ++shape) {
      const Eigen::ArrayXd waveform = synthesise_frame(frame, LfShape::from_rd(get_rd(shape)));
      ranked[shape] = {
          0.1 * (1 - std::abs(correlation(waveform, frame.waveform))) +
              0.3 * (1 - std::abs(correlation(compute_log_spectrum(waveform), frame.spectrum))),
          shape};
    }
    std::ranges::sort(ranked);
    std::array<float, kCandidateCount> costs{};
    for (Index k = 0; k < kCandidateCount; ++k) std::tie(costs[k], frame.candidates[k]) = ranked[k];
    return costs;
  }

  template <class = void>
  static LfShape refine_shape(const Frame& frame, const LfShape& start) {
    return search_shapes(start, 40, [&](const LfShape& shape) {
      return (frame.strength * synthesise_frame(frame, shape) - frame.waveform).square().sum();
    });
  }

  Fft fft_{1024};
  Eigen::ArrayXXd shape_distances_;
};

}  // namespace glottis
