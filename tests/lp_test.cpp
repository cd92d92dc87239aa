#include <Eigen/QR>

#include "glottis/core/biquad.hpp"
#include "glottis/core/spectrum.hpp"
#include "glottis/lp/estimators.hpp"
#include "glottis/lp/peaks.hpp"
#include "glottis/lp/qcp.hpp"
#include "glottis/synth/synthesise.hpp"
#include "lp/closed_phase.hpp"
#include "lp/poles.hpp"
#include "support/instruction_sets.hpp"
#include "support/score_accumulator.hpp"
#include "support/support.hpp"

namespace glottis::test {
namespace {

TEST(WeightedLp, IsTheLeastSquaresSolution) {
  const Eigen::ArrayXd x = noise(80, 1).cast<double>();
  const Eigen::ArrayXd weights = noise(61, 2).cast<double>().abs();
  Eigen::MatrixXd rows(2 * 61, 7);
  for (Index n = 0; n < 61; ++n) {
    rows.row(n) = std::sqrt(weights[n]) * x.segment(n, 7).reverse();
    rows.row(61 + n) = std::sqrt(weights[n]) * x.segment(n + 6, 7);
  }
  for (const Prediction direction : {Prediction::kForward, Prediction::kForwardBackward}) {
    const Eigen::MatrixXd design = rows.topRows(direction == Prediction::kForward ? 61 : 122);
    const Eigen::VectorXd expected = design.rightCols(6).householderQr().solve(-design.col(0));
    const Predictor actual = WeightedLp(6, 0)(&x[6], as_span(weights), direction);
    EXPECT_LT(compute_max_magnitude(actual.tail(6) - expected.array()), 1e-12);
  }
}

TEST(LpEstimator, UnitWeightsGiveUnweightedLp) {
  const Eigen::ArrayXf x = noise(224, 1);
  const Eigen::ArrayXf ones = Eigen::ArrayXf::Ones(212);
  for (int method = 0; method < 3; ++method) {
    EXPECT_TRUE(LpEstimator(LpMethod(method), 12, 200)(&x[12], nullptr)
                    .isApprox(LpEstimator(LpMethod(method + 3), 12, 200)(&x[12], ones.data())));
  }
  const Eigen::ArrayXf windowed = x.segment(12, 200) * hamming(200);
  EXPECT_TRUE(LpEstimator(LpMethod::kLpAcor, 12, 200)(&x[12], nullptr)
                  .isApprox(autocorrelation_lp(as_span(windowed), 12, 0), 1e-5));
}

TEST(LpEstimator, SolvesSilenceAndAPureTone) {
  LpEstimator estimator(LpMethod::kLpCov, 12, 200);
  const Eigen::ArrayXf silence = Eigen::ArrayXf::Zero(224);
  EXPECT_THAT(estimator.resonances(&silence[12], nullptr, 8000), testing::IsEmpty());
  const auto poles = estimator.resonances(&sine(700, 0.03, 8000).samples[12], nullptr, 8000);
  EXPECT_NEAR(LpEstimator::find_nearest(poles, 700).frequency, 700, 1e-3);
}

TEST(Qcp, WeightsFollowTheirDefinition) {
  const Eigen::ArrayXf weights = qcp_weights(std::array{0.01, 0.02}, 300, 8000);
  EXPECT_EQ(weights[79], 1);  // Before voicing.
  EXPECT_EQ(weights[83], 1e-5F);
  EXPECT_THAT(as_span(weights).subspan(84, 4),
              testing::Pointwise(testing::FloatEq(), {0.25F, 0.5F, 0.75F, 1.0F}));
  EXPECT_EQ(weights[139], 0.25F);
  EXPECT_EQ(weights[140], 1e-5F);
  EXPECT_EQ(weights[239], 1e-5F);  // The last closure takes the period before it.
  EXPECT_EQ(weights[240], 1);
}

struct Accuracy {
  double error = 0;            ///< The mean absolute frequency error in Hz.
  double bandwidth_ratio = 0;  ///< The median of estimated over true bandwidth.
};

// Of F1 to F3, over LF vowels at 100 to 260 Hz. `fit` takes a frame's first sample and its weights.
template <class Fit>
Accuracy measure_accuracy(Fit fit) {
  Random random(1);
  ScoreAccumulator errors(180);
  ScoreAccumulator ratios(180);
  for (int trial = 0; trial < 60; ++trial) {
    VoiceScript script;
    script.duration = 0.1;
    VoiceState& state = script.states[0];
    state.f0 = random.uniform(100, 260);
    state.shape = {.tp = 0.35, .te = 0.45, .ta = 0.01};
    state.jitter = 0.005;
    state.formants[0].frequency = random.uniform(300, 800);
    state.formants[1].frequency = random.uniform(1000, 2100);
    Synthesis synthesis = synthesise(script, {.rate = 8000});
    std::vector<double> gci_times;
    gci_times.reserve(synthesis.cycles.size());
    for (const GlottalCycle& cycle : synthesis.cycles) gci_times.push_back(cycle.closure());
    const std::vector<Resonance> poles =
        fit(&synthesis.sound.samples[400], &qcp_weights(gci_times, 800, 8000)[400]);
    for (const Resonance& truth : std::span(state.formants).first(3)) {
      const Resonance& pole = LpEstimator::find_nearest(poles, truth.frequency);
      errors.add(std::abs(pole.frequency - truth.frequency));
      ratios.add(pole.bandwidth / truth.bandwidth);
    }
  }
  return {.error = errors.compute_mean(), .bandwidth_ratio = ratios.compute_median()};
}

Accuracy measure_method_accuracy(LpMethod method) {
  return measure_accuracy([&](const float* x, const float* weights) {
    return LpEstimator(method, 12, 200).resonances(x, weights, 8000);
  });
}

TEST(Qcp, OutperformsUnweightedLpAndGivesUnbiasedBandwidths) {
  const Accuracy unweighted = measure_method_accuracy(LpMethod::kLpCov);
  const Accuracy forward = measure_method_accuracy(LpMethod::kQcpCov);
  const Accuracy forward_backward = measure_method_accuracy(LpMethod::kQcpFbcov);
  EXPECT_LT(forward.error, 2);
  EXPECT_LT(forward.error / unweighted.error, 0.08);
  EXPECT_LT(forward.error, forward_backward.error);
  EXPECT_NEAR(forward.bandwidth_ratio, 1, 0.01);
  EXPECT_NEAR(forward_backward.bandwidth_ratio, 1, 0.01);
}

TEST(ClosedPhaseLp, OutperformsUnweightedLpWithoutClosureMarks) {
  const Accuracy accuracy = measure_accuracy([](const float* x, const float* /*weights*/) {
    Predictor fit;
    ClosedPhaseLp()(std::array{x + 100}, &fit);
    return compute_resonances(fit, 8000);
  });
  EXPECT_LT(accuracy.error / measure_method_accuracy(LpMethod::kLpCov).error, 0.18);
}

std::vector<const float*> make_frame_centres(const Signal& sound, Index first, Index count) {
  std::vector<const float*> centres;
  centres.reserve(count);
  for (Index k = 0; k < count; ++k) centres.push_back(&sound.samples[first + 10 * k]);
  return centres;
}

TEST(ClosedPhaseLp, BatchedAndSingleFitsAreEqual) {
  Signal sound = make_noise_signal(900, kRate8k);
  sound.samples.head(350) = 0.3F;
  const std::vector<const float*> centres = make_frame_centres(sound, 200, 37);
  on_every_instruction_set([&] {
    std::vector<Predictor> batched(centres.size());
    ClosedPhaseLp()(centres, batched.data());
    EXPECT_TRUE((batched[0] == make_flat_predictor(ClosedPhaseLp::kOrder)).all());
    for (std::size_t k = 0; k < centres.size(); ++k) {
      Predictor single;
      ClosedPhaseLp()(std::array{centres[k]}, &single);
      EXPECT_TRUE((single == batched[k]).all()) << k;
    }
  });
}

void check_nearest_poles(int sample_rate) {
  const VoiceState state{.formants = {{.frequency = 600, .bandwidth = 60},
                                      {.frequency = 1400, .bandwidth = 80},
                                      {.frequency = 2500, .bandwidth = 100},
                                      {.frequency = 3400, .bandwidth = 120}}};
  const Signal sound =
      synthesise({.duration = 0.2, .states = {state}}, {.rate = sample_rate}).sound;
  const std::vector<const float*> centres = make_frame_centres(sound, sample_rate / 10, 19);
  std::vector<NearestPoles::Poles> poles(centres.size(), {{{{.frequency = 640}},
                                                           {{.frequency = 1350}},
                                                           {{.frequency = 2540}},
                                                           {{.frequency = 3350}}}});
  NearestPoles find_poles(sample_rate);
  find_poles(centres, poles.data());
  Eigen::ArrayXf frame(sample_rate * 3 / 100);
  for (std::size_t n = 0; n < centres.size(); ++n) {
    extract_frame(centres[n] - frame.size() / 2, 0.97F, frame);
    frame *= hann(frame.size());
    const auto roots = compute_resonances(
        autocorrelation_lp(as_span(frame), sample_rate / 1000 + 2, NearestPoles::kNoiseFloor),
        sample_rate);
    for (const Resonance& pole : poles[n]) {
      EXPECT_NEAR(pole.frequency, LpEstimator::find_nearest(roots, pole.frequency).frequency, 0.05);
      EXPECT_NEAR(pole.bandwidth, LpEstimator::find_nearest(roots, pole.frequency).bandwidth, 0.1);
    }
  }
}

TEST(NearestPoles, AreRootsOfThePredictorPolynomial) {
  on_every_instruction_set([] {
    check_nearest_poles(kRate8k);
    check_nearest_poles(kRate16k);
  });
}

TEST(PeakPicker, FindsTheFiveHighestPeaks) {
  Predictor a = make_flat_predictor(12);
  for (const Resonance pole :
       std::initializer_list<Resonance>{{.frequency = 330, .bandwidth = 60},
                                        {.frequency = 1000, .bandwidth = 60},
                                        {.frequency = 1670, .bandwidth = 60},
                                        {.frequency = 2330, .bandwidth = 300},
                                        {.frequency = 3000, .bandwidth = 60},
                                        {.frequency = 3670, .bandwidth = 60}}) {
    const Biquad section = Biquad::resonator(pole, 8000);
    for (Index n = 12; n > 0; --n)
      a[n] += section.a1 * a[n - 1] + (n > 1 ? section.a2 * a[n - 2] : 0);
  }
  EXPECT_THAT(PeakPicker(12, 8000)(a),
              testing::Pointwise(testing::DoubleNear(4), {330.0, 1000.0, 1670.0, 3000.0, 3670.0}));
}

}  // namespace
}  // namespace glottis::test
