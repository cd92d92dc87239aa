#pragma once

#include <array>
#include <string_view>
#include <utility>

#include "glottis/core/multirate_buffer.hpp"
#include "glottis/nn/runner.hpp"

namespace glottis {

/// Computes a network's inputs from speech, for consecutive frames from frame 0.
template <class F>
concept FeatureExtractor =
    requires(F features, const MultirateBuffer& speech, Index frame, float* out) {
      // Weights files name their features, so a changed definition needs a new name.
      std::string_view{F::kName};
      Index{F::kFeatureCount};
      Index{F::kHop};               // Between frames, in samples at 8 kHz.
      Index{F::kLookaheadSamples};  // Read beyond a frame's centre, at 8 kHz.
      Index{F::kHistoryFrames};     // How many earlier frames a frame depends on.
      features(speech, frame, out);
    };

/// Writes the features of `count` frames from `first`, in rows `stride` apart.
///
/// An extractor may have a `begin_rows`, which is given several frames' centres at 8 kHz and fills
/// the columns that are faster to compute in a batch.
template <FeatureExtractor Features>
void write_features(Features& features, const MultirateBuffer& speech, Index first, Index count,
                    float* rows, Index stride) {
  for (Index offset = 0; offset < count; offset += simd::kMaxLaneCount) {
    const Index batch_size = std::min(simd::kMaxLaneCount, count - offset);
    if constexpr (requires { &Features::begin_rows; }) {
      std::array<const float*, simd::kMaxLaneCount> centres{};
      for (Index k = 0; k < batch_size; ++k)
        centres[k] = speech.get_samples_8k((first + offset + k) * Features::kHop);
      features.begin_rows(std::span(centres).first(batch_size), rows + offset * stride, stride);
    }
    for (Index k = offset; k < offset + batch_size; ++k)
      features(speech, first + k, rows + k * stride);
  }
}

/// Extracts `Features` from buffered audio and runs the network incrementally, one output row per
/// frame.
template <FeatureExtractor Features>
class StreamingInference {
 public:
  explicit StreamingInference(const Mlp& mlp, Features features = Features())
      : features_(std::move(features)), runner_(mlp) {
    require(mlp.inputs() == Features::kFeatureCount,
            "mlp must have {} inputs for the features '{}', got {}", Features::kFeatureCount,
            Features::kName, mlp.inputs());
  }

  /// Returns `mlp` if it maps `Features` to the outputs of `task`, and throws if not.
  static Mlp validate_model(Mlp mlp, std::string_view task, Index outputs) {
    mlp.expect(Features::kName, Features::kFeatureCount, task, outputs);
    return mlp;
  }

  void reset() { runner_.reset(); }

  void process(const MultirateBuffer& speech) {
    const Index ready_count =
        speech.count_ready_frames(Features::kHop, Features::kLookaheadSamples);
    Index frame = runner_.frames_added();
    do {
      const Index count = std::min(kBatchFrames, ready_count - frame);
      write_features(features_, speech, frame, count, runner_.add_frames(count),
                     simd::padded(Features::kFeatureCount));
      frame += count;
      runner_.run(speech.ended() && frame == ready_count);
    } while (frame < ready_count);
  }

  [[nodiscard]] SlidingBuffer<float>& outputs() { return runner_.outputs(); }

  /// How many seconds of sound on either side an output depends on, at most.
  static double get_overlap_seconds(const Mlp& mlp) {
    const Index frames = std::max(mlp.look_back() + Features::kHistoryFrames, mlp.look_ahead());
    return static_cast<double>(frames * Features::kHop + MultirateBuffer::kMargin) / kRate8k;
  }

 private:
  // Enough frames to amortise loading the weights, and few enough to stay in the cache.
  static constexpr Index kBatchFrames = 96;

  Features features_;
  MlpRunner runner_;
};

/// A whole recording's features, one frame a row: the network's input in training.
template <FeatureExtractor Features>
RowMatrix extract_features(SignalView sound) {
  MultirateBuffer speech(sound.rate);
  speech.push(sound.samples, true);
  RowMatrix rows(speech.count_ready_frames(Features::kHop, Features::kLookaheadSamples),
                 Features::kFeatureCount);
  Features features;
  write_features(features, speech, 0, rows.rows(), rows.data(), rows.cols());
  return rows;
}

}  // namespace glottis
