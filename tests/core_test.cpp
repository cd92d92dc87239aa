#include <gtest/gtest-spi.h>

#include "glottis/core/chunk.hpp"
#include "glottis/core/fft.hpp"
#include "glottis/core/resample.hpp"
#include "glottis/core/roots.hpp"
#include "glottis/core/statistics.hpp"
#include "glottis/core/viterbi.hpp"
#include "glottis/core/windows.hpp"
#include "support/instruction_sets.hpp"
#include "support/property.hpp"
#include "support/score_accumulator.hpp"
#include "support/support.hpp"

namespace glottis::test {
namespace {

TEST(Fft, TransformsASineToItsBinAndInverts) {
  Fft fft(64);
  const Signal tone = sine(1000, 0.008, 8000);
  std::ranges::copy(tone.samples, fft.samples().begin());
  fft.forward();
  EXPECT_NEAR(fft.spectrum()[8].imag(), -32, 1e-4);
  EXPECT_NEAR(std::abs(fft.spectrum()[9]), 0, 1e-4);
  fft.inverse();
  EXPECT_LT(compute_max_magnitude(as_array(fft.samples()) / 64 - tone.samples), 1e-5);
  EXPECT_THAT([] { Fft(100); }, fails_with("power of two"));
}

TEST(Fft, ComputesThePowerOfEachBin) {
  on_every_instruction_set([] {
    for (const Index size : {2, 4, 16, 32, 512}) {
      Fft fft(size);
      std::ranges::copy(noise(size, 1), fft.samples().begin());
      Eigen::ArrayXf power(size / 2 + 1);
      fft.find_power(power.data());
      fft.forward();
      EXPECT_TRUE(power.isApprox(Eigen::ArrayXcf::Map(fft.spectrum().data(), power.size()).abs2()))
          << size;
    }
  });
}

TEST(Windows, AreSymmetricWithTheExpectedMeans) {
  EXPECT_TRUE(hann(31).isApprox(hann(31).reverse()));
  EXPECT_NEAR(hann(40).mean(), 0.5, 1e-6);
  EXPECT_NEAR(hamming(40).mean(), 0.54, 1e-6);
  EXPECT_NEAR(blackman(40).mean(), 0.42, 1e-6);
}

TEST(Resample, PreservesAmplitudeAndPhaseAtAnySampleRate) {
  on_every_instruction_set([] {
    for (const int sample_rate : {8000, 11025, 22050, 32000, 44100, 44101, 48000, 192000}) {
      const double frequency = 0.86 * std::min(sample_rate, 16000) / 2;
      const Signal resampled = resample(sine(frequency, 0.2, sample_rate), 16000);
      const Eigen::ArrayXf error = resampled.samples.segment(200, 2800) -
                                   sine(frequency, 0.2, 16000).samples.segment(200, 2800);
      EXPECT_LT(compute_max_magnitude(error), 1e-3) << sample_rate;
    }
  });
}

TEST(Resample, AttenuatesFrequenciesAboveNyquist) {
  for (const double frequency : {9100, 12000, 21000}) {
    for (const int sample_rate : {44100, 48000}) {
      const Signal resampled = resample(sine(frequency, 0.2, sample_rate), 16000);
      EXPECT_LT(compute_max_magnitude(resampled.samples.segment(200, 2800)), from_db(-70))
          << frequency;
    }
  }
}

TEST(Resample, DoesNotDependOnBlockSize) {
  check_property([] {
    const int sample_rate = *rc::gen::element(8000, 16000, 22050, 32000, 44100, 48000);
    const Signal sound = make_noise_signal(*rc::gen::inRange(0, 3000), sample_rate);
    Resampler resampler(sample_rate, 16000);
    SlidingBuffer<float> output;
    for (auto remaining = as_span(sound.samples); !remaining.empty();) {
      const std::size_t block_size =
          std::min<std::size_t>(*rc::gen::inRange(1, 500), remaining.size());
      resampler.push(remaining.first(block_size), false, output);
      remaining = remaining.subspan(block_size);
    }
    resampler.push({}, true, output);
    RC_ASSERT(output.end() == divide_ceil(sound.size() * 16000, sample_rate));
    RC_ASSERT((as_array(output.rows(0, output.end())) == resample(sound, 16000).samples).all());
  });
}

void check_kernels(Index size) {
  const Eigen::ArrayXf a = noise(size + 20, 1);
  const Eigen::ArrayXf b = noise(size + 20, 2).abs();
  EXPECT_NEAR(simd::dot(a.data(), b.data(), size), (a * b).head(size).sum(), 1e-4);
  EXPECT_EQ(simd::peak(a.data(), size), a.head(size).abs().maxCoeff());
  Eigen::ArrayXf out(size);
  simd::correlate(a.data(), 7, b.data(), 2, out.data(), size);
  for (Index k = 0; k < size; ++k) {
    EXPECT_NEAR(out[k], (a.head(7) * b(Eigen::seqN(k, 7, 2))).sum(), 1e-5);
  }
  Eigen::MatrixXd products(7, 7);
  const Eigen::ArrayXd x = a.cast<double>();
  const Eigen::ArrayXd weights = b.cast<double>();
  simd::weighted_covariance(&x[6], weights.data(), size, 6, products.data());
  for (Index k = 0; k < 49; ++k) {
    const auto terms = b.head(size) * a.segment(6 - k / 7, size) * a.segment(6 - k % 7, size);
    EXPECT_NEAR(products(k / 7, k % 7), terms.sum(), 2e-4);
  }
  out = a.head(size);
  simd::centre_and_scale(out.data(), size, 3);
  EXPECT_LT(compute_max_magnitude(out - 3 * (a.head(size) - a.head(size).mean())), 1e-5);
  out = b.head(size);
  simd::log_above(out.data(), size, 0.01F);
  EXPECT_LT(compute_max_magnitude(out - (b.head(size) + 0.01F).log()), 1e-5);
  if (size < 16) return;
  Eigen::ArrayXf emphasised = a.segment(1, size) - 0.9F * a.head(size);
  emphasised -= emphasised.mean();
  const float peak = simd::emphasise_and_scale(&a[1], 0.9F, out.data(), size);
  EXPECT_NEAR(peak, emphasised.abs().maxCoeff(), 1e-5);
  EXPECT_LT(compute_max_magnitude(out * peak - emphasised), 1e-5);
}

void check_double_kernels(Index size) {
  const Eigen::VectorXd x = noise(size, 1).cast<double>();
  const Index count = std::min<Index>(size, 6);
  const Eigen::MatrixXd cosines =
      Eigen::MatrixXd::NullaryExpr(size, count,
                                   [=](Index n, Index k) {
                                     return std::cos(kPi * (static_cast<double>(n) + 0.5) *
                                                     static_cast<double>(k) /
                                                     static_cast<double>(size));
                                   })
          .colwise()
          .normalized();
  Eigen::VectorXd residual = x;
  Eigen::VectorXd overlaps(count);
  simd::remove_projections(cosines.data(), size, count, residual.data(), overlaps.data());
  EXPECT_TRUE(overlaps.isApprox(cosines.transpose().lazyProduct(x)));
  EXPECT_TRUE(x.isApprox(residual + cosines.lazyProduct(overlaps)));

  // With a coefficient of 0 the recurrence adds every other sample, with alternating signs.
  Eigen::ArrayXd coefficients = Eigen::ArrayXd::Zero(size);
  coefficients[size - 1] = 2;  // And with 2, the last two values differ by the sum.
  Eigen::ArrayXd last(size);
  Eigen::ArrayXd before(size);
  simd::goertzel(x.data(), size, coefficients.data(), size, last.data(), before.data());
  double alternating = 0;
  for (Index n = (size - 1) % 2; n < size; n += 2) alternating = x[n] - alternating;
  EXPECT_TRUE((last.head(size - 1) == alternating).all());
  EXPECT_NEAR(last[size - 1] - before[size - 1], x.sum(), 1e-10);
}

TEST(Simd, MatchesScalarArithmetic) {
  on_every_instruction_set([] {
    for (const Index size : {1, 3, 15, 16, 17, 47, 64, 101}) {
      check_kernels(size);
      check_double_kernels(size);
    }
  });
}

TEST(Roots, RecoverTheResonancesOfAPolynomial) {
  check_property([](std::uint64_t seed) {
    Random random(seed);
    const Index pair_count = 1 + random.below(16);
    std::vector<Resonance> expected;
    Eigen::ArrayXd c = Eigen::ArrayXd::Zero(2 * pair_count + 2);
    c.head(2) << 1, random.uniform(-1, 1);  // One real root.
    for (Index k = 0; k < pair_count; ++k) {
      expected.push_back({.frequency = (static_cast<double>(k) + random.uniform(0.1, 0.9)) * 8000 /
                                       static_cast<double>(pair_count),
                          .bandwidth = random.log_uniform(5, 900)});
      const std::complex<double> z = to_root(expected.back(), 16000);
      for (Index n = c.size() - 1; n > 0; --n) {
        c[n] += -2 * z.real() * c[n - 1] + (n > 1 ? std::norm(z) * c[n - 2] : 0);
      }
    }
    const std::vector<Resonance> actual = compute_resonances(as_span(c), 16000);
    RC_ASSERT(actual.size() == expected.size());
    for (Index k = 0; k < pair_count; ++k) {
      RC_ASSERT(std::abs(actual[k].frequency - expected[k].frequency) < 0.01);
      RC_ASSERT(std::abs(actual[k].bandwidth - expected[k].bandwidth) < 0.01);
    }
  });
}

TEST(Roots, HandleDegeneratePolynomials) {
  EXPECT_THAT(find_polynomial_roots(std::array{1.0, 0.0, 0.0}), testing::ElementsAre(0.0, 0.0));
  EXPECT_THAT(find_polynomial_roots(std::array{0.0, 2.0, -1.0}), testing::ElementsAre(0.5));
  EXPECT_THAT(find_polynomial_roots(std::array{0.0}), testing::IsEmpty());
  EXPECT_EQ(compute_resonances(std::array{1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0}, 16).size(),
            4);
}

TEST(Viterbi, FindsTheMinimumCostPath) {
  check_property([](std::uint64_t seed) {
    const Eigen::ArrayXf state_costs = noise(12, seed).abs();
    const Eigen::ArrayXf transition_costs = noise(9, seed + 1).abs();
    const auto compute_cost = [&](const std::vector<Index>& path) {
      float total = state_costs[path[0]];
      for (Index t = 1; t < 4; ++t)
        total += state_costs[3 * t + path[t]] + transition_costs[3 * path[t - 1] + path[t]];
      return total;
    };
    Viterbi viterbi;
    for (Index t = 0; t < 4; ++t) {
      viterbi.add_step(as_span(state_costs).subspan(3 * t, 3),
                       [&](Index a, Index b) { return transition_costs[3 * a + b]; });
    }
    for (Index p = 0; p < 81; ++p) {
      RC_ASSERT(compute_cost(viterbi.best_path()) <=
                compute_cost({p % 3, p / 3 % 3, p / 9 % 3, p / 27}) + 1e-5F);
    }
  });
}

TEST(FrameGrid, CountsFramesBeforeTheEnd) {
  EXPECT_EQ(FrameGrid{}.count(0), 0);
  EXPECT_EQ(FrameGrid{}.count(0.07), 7);
  EXPECT_EQ(FrameGrid{}.count(0.0701), 8);
  EXPECT_EQ(FrameGrid{.step = 0.005}.count(36000), 7200000);
}

TEST(Chunks, TileTheRecordingOnWholeFrames) {
  check_property([] {
    const int sample_rate = *rc::gen::element(8000, 11025, 22050, 44100, 44101);
    const Index size = *rc::gen::resize(100, rc::gen::inRange(1, 100 * sample_rate));
    const ChunkLayout layout(sample_rate, size, 0.53);
    for (Index index = 0; index < layout.size(); ++index) {
      const Chunk chunk = layout[index];
      RC_ASSERT(chunk.first_sample * kFrameRate == chunk.first_frame * sample_rate);
      RC_ASSERT(chunk.output_range.start == (index == 0 ? 0 : layout[index - 1].output_range.end));
      RC_ASSERT(chunk.get_origin() <= std::max(chunk.output_range.start - 0.529, 0.0));
    }
    RC_ASSERT(layout[layout.size() - 1].end_sample == size);
  });
}

TEST(Statistics, QuantilesSkipAbsentValues) {
  EXPECT_EQ(median({4, kAbsent, 1, 2, 3}), 2.5);
  EXPECT_EQ(quantile({4, 1, 2}, 1), 4);
  EXPECT_FALSE(is_present(median({kAbsent})));
}

TEST(DecimatingSampler, PreservesTheMedianInBoundedMemory) {
  DecimatingSampler<double> sampler;
  for (int n = 0; n < 300000; ++n) sampler.add(n);
  EXPECT_LE(sampler.get_items().size(), 65536);
  EXPECT_NEAR(median(sampler.get_items()), 150000, 10);
}

TEST(ScoreAccumulator, FailsTheTestOnAbsentOrTooFewValues) {
  ScoreAccumulator scores(2);
  scores.add(-3);
  EXPECT_NONFATAL_FAILURE(static_cast<void>(scores.compute_mean()), "too few values");
  scores.add(1);
  EXPECT_EQ(scores.compute_median(), -1);
  EXPECT_EQ(scores.compute_max_magnitude(), 3);
  scores.add(kAbsent);
  EXPECT_NONFATAL_FAILURE(static_cast<void>(scores.compute_median()), "are absent");
}

}  // namespace
}  // namespace glottis::test
