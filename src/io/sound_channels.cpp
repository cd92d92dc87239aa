#include <algorithm>
#include <bit>
#include <vector>

#include "glottis/core/interrupt.hpp"
#include "glottis/core/spectrum.hpp"
#include "glottis/core/windows.hpp"
#include "glottis/io/read_sound.hpp"
#include "io/channel_statistics.hpp"

namespace glottis {
namespace {

constexpr Index kMaxSampledSegments = 400;
constexpr Index kWaveformSamplesPerSegment = 64;
// Two channels hold the same sound if the cosine of their magnitude spectra is at least this.
constexpr float kSameSoundCosine = 0.85F;
// A channel 40 dB under another is inaudible beside it.
constexpr float kAudibleRatio = 0.01F;
// Samples within this fraction of the peak are on a plateau. It covers +32767 and -32768.
constexpr float kPlateauTolerance = 1e-4F;
// A lossy codec turns a plateau at full scale into ripple between these magnitudes.
constexpr float kMinFullScale = 0.98F;
constexpr float kMaxFullScale = 2;

// Every array has one column for each channel.
struct ChannelStatistics {
  Eigen::MatrixXf magnitudes;  // The spectra of all segments, concatenated.
  Eigen::ArrayXXf waveforms;   // Every n-th sample of all segments, concatenated.
  // One row for each segment:
  Eigen::ArrayXXf peaks;
  Eigen::ArrayXXi plateau_counts;     // Runs of 3 samples at the segment's peak.
  Eigen::ArrayXXi full_scale_counts;  // Runs of 2 samples at full scale.

  // The spectra of a channel, with one column for each segment.
  [[nodiscard]] Eigen::Map<const Eigen::MatrixXf> get_spectra(Index channel) const {
    return {magnitudes.col(channel).data(), magnitudes.rows() / peaks.rows(), peaks.rows()};
  }
};

int count_runs_above(std::span<const float> samples, float threshold, int run_length) {
  int count = 0;
  int length = 0;
  for (const float sample : samples) {
    length = std::abs(sample) >= threshold ? length + 1 : 0;
    if (length >= run_length) ++count;
  }
  return count;
}

ChannelStatistics collect_channel_statistics(SoundReader& reader, std::span<const double> times) {
  const int sample_rate = reader.rate();
  const auto window = static_cast<Index>(std::bit_ceil(static_cast<unsigned>(sample_rate / 50)));
  const Index first_bin = 200 * window / sample_rate + 1;
  const Index bin_count = std::min(3500 * window / sample_rate, window / 2) - first_bin;
  const Index channel_count = reader.channels();
  const Index segment_count =
      std::min(times.empty() ? divide_ceil(reader.size(), 2 * window) : std::ssize(times),
               kMaxSampledSegments / divide_ceil(channel_count, 32));
  // Pre-emphasis from 500 Hz favours a microphone over an electroglottograph or hum.
  const auto emphasis = static_cast<float>(std::exp(-2 * kPi * 500 / sample_rate));
  PowerSpectrum spectrum(hann(window), window);
  std::vector<float> interleaved(channel_count * window);
  std::vector<float> padded(window + 1);
  const std::span<float> samples = std::span(padded).subspan(1);
  Eigen::ArrayXf frame(window);
  ChannelStatistics statistics{
      .magnitudes = Eigen::MatrixXf::Zero(segment_count * bin_count, channel_count),
      .waveforms = Eigen::ArrayXXf::Zero(segment_count * kWaveformSamplesPerSegment, channel_count),
      .peaks = Eigen::ArrayXXf::Zero(segment_count, channel_count),
      .plateau_counts = Eigen::ArrayXXi::Zero(segment_count, channel_count),
      .full_scale_counts = Eigen::ArrayXXi::Zero(segment_count, channel_count)};
  for (Index segment = 0; segment < segment_count; ++segment) {
    const Index start =
        times.empty()
            ? reader.size() / segment_count * segment
            : std::lround(times[std::ssize(times) * segment / segment_count] * sample_rate);
    reader.seek(std::clamp<Index>(
        start, std::min(segment == 0 ? 0 : reader.position(), reader.size()), reader.size()));
    const Index count = reader.read_interleaved(interleaved);
    for (Index channel = 0; channel < channel_count && count > 0; ++channel) {
      std::ranges::fill(samples.subspan(count), 0.0F);
      for (Index n = 0; n < count; ++n) {
        // An invalid sample is reported when its channel is read.
        const float sample = interleaved[n * channel_count + channel];
        samples[n] = std::abs(sample) <= kMaxSampleMagnitude ? sample : 0.0F;
      }
      const float scale = std::exp(extract_frame(samples.data(), emphasis, frame));
      statistics.magnitudes.col(channel).segment(segment * bin_count, bin_count) =
          spectrum(frame.data()).segment(first_bin, bin_count).sqrt() * scale;
      for (Index n = 0; n < kWaveformSamplesPerSegment; ++n) {
        statistics.waveforms(segment * kWaveformSamplesPerSegment + n, channel) =
            samples[n * window / kWaveformSamplesPerSegment];
      }
      const float peak = simd::peak(samples.data(), window);
      if (peak == 0) continue;
      statistics.peaks(segment, channel) = peak;
      statistics.plateau_counts(segment, channel) =
          count_runs_above(samples, peak * (1 - kPlateauTolerance), 3);
      if (peak >= kMinFullScale)
        statistics.full_scale_counts(segment, channel) =
            count_runs_above(samples, kMinFullScale, 2);
    }
  }
  reader.seek(0);
  return statistics;
}

// Zeroes the reserved channel, and scales the magnitudes so that their squares cannot overflow.
void normalise_channel_statistics(ChannelStatistics& statistics, int reserved_channel) {
  if (reserved_channel > 0) statistics.magnitudes.col(reserved_channel - 1).setZero();
  statistics.magnitudes /= std::max(statistics.magnitudes.maxCoeff(), 1e-30F);
}

// The sums that give the cosine of the angle between two vectors.
struct CosineAccumulator {
  void add(double a, double b) {
    product += a * b;
    first_energy += a * a;
    second_energy += b * b;
  }
  [[nodiscard]] double get_cosine() const {
    return product == 0 ? 0 : product / std::sqrt(first_energy * second_energy);
  }

  double product = 0;
  double first_energy = 0;
  double second_energy = 0;
};

// Channels are indices from 0 in the functions below.
float compute_spectral_cosine(const ChannelStatistics& statistics, Index channel, Index other) {
  const auto a = statistics.magnitudes.col(channel);
  const auto b = statistics.magnitudes.col(other);
  return a.dot(b) / std::max(a.norm() * b.norm(), 1e-30F);
}

int count_clipped_samples(const ChannelStatistics& statistics, Index channel) {
  const float peak = statistics.peaks.col(channel).maxCoeff();
  int plateau_count = 0;
  for (Index segment = 0; segment < statistics.peaks.rows(); ++segment) {
    if (statistics.peaks(segment, channel) >= peak * (1 - kPlateauTolerance))
      plateau_count += statistics.plateau_counts(segment, channel);
  }
  // A float file that goes far over 1 has no full scale.
  return std::max(plateau_count,
                  peak <= kMaxFullScale ? statistics.full_scale_counts.col(channel).sum() : 0);
}

// Whether `channel` is clipped, and `other` holds the same sound with much less clipping.
bool is_clipped_copy(const ChannelStatistics& statistics, Index channel, Index other) {
  constexpr int kMinClippedSamples = 4;
  constexpr int kMinClippingRatio = 4;
  const int clipped_count = count_clipped_samples(statistics, channel);
  if (clipped_count < kMinClippedSamples ||
      clipped_count < kMinClippingRatio * count_clipped_samples(statistics, other))
    return false;
  if (compute_spectral_cosine(statistics, channel, other) >= kSameSoundCosine) return true;
  // Heavy clipping changes the spectrum, so compare with `other` clipped in steps of 6 dB.
  constexpr int kStepCount = 9;
  constexpr double kSameWaveformCosine = 0.95;
  float limit = statistics.peaks.col(other).maxCoeff();
  for (int step = 0; step < kStepCount; ++step) {
    limit /= 2;
    CosineAccumulator waveforms;
    for (Index n = 0; n < statistics.waveforms.rows(); ++n)
      waveforms.add(statistics.waveforms(n, channel),
                    std::clamp(statistics.waveforms(n, other), -limit, limit));
    if (std::abs(waveforms.get_cosine()) >= kSameWaveformCosine) return true;
  }
  return false;
}

// Whether `channel` holds the same sound as `other`, but is silent during part of it.
bool is_incomplete_copy(const ChannelStatistics& statistics, Index channel, Index other) {
  // Segment levels, relative to the strongest segment of the same channel.
  constexpr float kActiveLevel = 0.03F;
  constexpr float kDigitalSilenceLevel = 1e-3F;
  // A dropout is 20 dB under the level that the other channel predicts.
  constexpr float kDropoutRatio = 0.1F;
  // The other channel is at most 12 dB weaker in the common part than overall. If it is weaker, the
  // common part is crosstalk between two talkers.
  constexpr float kMinCommonLevel = 0.25F;
  constexpr int kMinNoisyDropoutSegments = 3;

  const auto spectra = statistics.get_spectra(channel);
  const auto other_spectra = statistics.get_spectra(other);
  const Eigen::VectorXf levels = spectra.colwise().norm();
  const Eigen::VectorXf other_levels = other_spectra.colwise().norm();
  const float max_level = levels.maxCoeff();
  const float other_max_level = other_levels.maxCoeff();
  CosineAccumulator common;
  float other_common_level = 0;
  Index first_active = levels.size();
  Index last_active = 0;
  for (Index segment = 0; segment < levels.size(); ++segment) {
    if (levels[segment] <= kActiveLevel * max_level) continue;
    first_active = std::min(first_active, segment);
    last_active = segment;
    other_common_level = std::max(other_common_level, other_levels[segment]);
    for (Index bin = 0; bin < spectra.rows(); ++bin)
      common.add(spectra(bin, segment), other_spectra(bin, segment));
  }
  if (common.get_cosine() < kSameSoundCosine ||
      other_common_level < kMinCommonLevel * other_max_level)
    return false;

  const double gain = common.product / common.second_energy;
  int noisy_count = 0;
  for (Index segment = 0; segment < levels.size(); ++segment) {
    if (other_levels[segment] <= kActiveLevel * other_max_level ||
        levels[segment] >= kDropoutRatio * gain * other_levels[segment])
      continue;
    if (levels[segment] < kDigitalSilenceLevel * max_level) return true;
    if (segment < first_active || segment > last_active) ++noisy_count;
  }
  return noisy_count >= kMinNoisyDropoutSegments;
}

// Lost sound is worse than clipped sound.
bool is_degraded_copy(const ChannelStatistics& statistics, Index channel, Index other) {
  if (is_incomplete_copy(statistics, other, channel)) return false;
  return is_incomplete_copy(statistics, channel, other) ||
         is_clipped_copy(statistics, channel, other);
}

int select_intact_channel(const ChannelStatistics& statistics, int channel) {
  const Eigen::VectorXf levels = statistics.magnitudes.colwise().norm();
  for (int other = 0; other < levels.size(); ++other) {
    if (other != channel && levels[other] > kAudibleRatio * levels[channel] &&
        is_degraded_copy(statistics, channel, other))
      channel = other;
  }
  return channel;
}

}  // namespace

Eigen::MatrixXf profile_channels(SoundReader& reader, std::span<const double> times) {
  return collect_channel_statistics(reader, times).magnitudes;
}

int find_intact_channel(SoundReader& reader, int channel, int reserved_channel) {
  if (reader.channels() == 1 || reader.size() == 0) return channel;
  ChannelStatistics statistics = collect_channel_statistics(reader, {});
  normalise_channel_statistics(statistics, reserved_channel);
  return select_intact_channel(statistics, channel - 1) + 1;
}

ChannelChoice choose_channel(SoundReader& reader, int reserved_channel,
                             std::span<const double> times, double tolerance_db) {
  const int channel_count = reader.channels();
  require(reserved_channel <= channel_count && (reserved_channel != 1 || channel_count > 1),
          "it needs channel {} and one more for the speech, but has {}", reserved_channel,
          channel_count);
  if (channel_count == 1 || reader.size() == 0) return {};
  ChannelStatistics statistics = collect_channel_statistics(reader, times);
  normalise_channel_statistics(statistics, reserved_channel);
  const Eigen::ArrayXf levels = statistics.magnitudes.colwise().norm();
  // Speech is sparse in time and frequency. Steady noise is flat, and is weighted by -30 dB.
  const Eigen::ArrayXf flatness =
      statistics.magnitudes.colwise().sum().transpose().array().square() /
      (levels.square() * static_cast<float>(statistics.magnitudes.rows()) + 1e-30F);
  const Eigen::ArrayXf activity =
      (flatness > 0.5F).select(1e-3F * levels.square(), levels.square());
  int chosen = 0;
  while (activity[chosen] < activity.maxCoeff() / square(from_db(tolerance_db)) ||
         chosen + 1 == reserved_channel)
    ++chosen;
  chosen = select_intact_channel(statistics, chosen);
  for (int other = 0; other < channel_count; ++other) {
    if (other != chosen && levels[other] > kAudibleRatio * levels[chosen] &&
        compute_spectral_cosine(statistics, chosen, other) < kSameSoundCosine &&
        !is_degraded_copy(statistics, other, chosen))
      return {.channel = chosen + 1, .competitor = other + 1};
  }
  return {.channel = chosen + 1};
}

Signal read_sound(const std::filesystem::path& path, const ReadOptions& options) try {
  SoundReader reader(path);
  require(reader.duration() <= options.max_seconds, "it lasts {:.1f} minutes; the limit is {:.10g}",
          reader.duration() / 60, options.max_seconds / 60);
  const ChannelChoice choice =
      options.channel == 0 ? choose_channel(reader) : ChannelChoice{.channel = options.channel};
  if (choice.competitor != 0 && options.notice) options.notice(choice.notice());
  // A header may state any length, so memory grows only as samples arrive.
  Signal sound{.samples = {}, .rate = reader.rate()};
  constexpr Index kBlockSize = 1 << 22;
  Index count = 0;
  Index block_count = 0;
  std::span<float> block;
  do {
    poll_interrupt();
    if (count == sound.size())
      sound.samples.conservativeResize(std::min(reader.size(), 2 * count + kBlockSize));
    block = as_span(sound.samples).subspan(count, std::min(kBlockSize, sound.size() - count));
    block_count = reader.read_channel(choice.channel, block);
    count += block_count;
  } while (block_count == std::ssize(block) && count < reader.size());
  sound.samples.conservativeResize(count);
  check_samples(sound);
  return sound;
} catch (const Error& error) {
  throw Error(path.string() + ": " + error.what());
}

}  // namespace glottis
