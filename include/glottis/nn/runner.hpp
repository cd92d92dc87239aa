#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "glottis/core/eigen.hpp"
#include "glottis/core/error.hpp"
#include "glottis/core/sliding_buffer.hpp"
#include "glottis/nn/mlp.hpp"

namespace glottis {

/// Runs an `Mlp` over frames that arrive in blocks. An output frame is computed once the network's
/// look-ahead is available, and does not depend on how the frames were split into blocks. Each
/// layer's input is zero before the first frame and after the last, like a padded convolution.
class MlpRunner {
 public:
  template <class = void>
  explicit MlpRunner(Mlp mlp) : mlp_(std::move(mlp)), outputs_(simd::padded(mlp_.outputs())) {
    for (const MlpLayer& layer : mlp_.layers()) {
      states_.emplace_back(simd::padded(layer.inputs));
      if (layer.skip > 0)
        states_[states_.size() - layer.skip].last_skip_layer = std::ssize(states_) - 1;
    }
    reset();
  }

  template <class = void>
  void reset() {
    for (std::size_t k = 0; k < states_.size(); ++k) {
      states_[k].rows.reset(mlp_.layers()[k].look_back());
      states_[k].scales.reset(mlp_.layers()[k].look_back());
      states_[k].unquantised.reset();
      states_[k].output_count = 0;
    }
    outputs_.reset();
    pending_count_ = 0;
  }

  /// Adds padded rows, whose first `inputs()` values the caller then writes.
  template <class = void>
  float* add_frames(Index count) {
    const Index width = simd::padded(mlp_.inputs());
    pending_count_ += count;
    float* const first = reserve_scratch(pending_count_ * width) + (pending_count_ - count) * width;
    for (float* row = first; row < first + count * width; row += width)
      std::fill(row + mlp_.inputs(), row + width, 0.0F);
    return first;
  }

  [[nodiscard]] Index frames_added() const { return states_.front().rows.end() + pending_count_; }

  /// Computes every output that the frames so far determine; with `is_last`, all that remain.
  template <class = void>
  void run(bool is_last) {
    Index count = std::exchange(pending_count_, 0);
    for (Index k = 0; k < std::ssize(states_); ++k) {
      append_inputs(k, count, is_last);
      count = run_layer(k);
    }
  }

  /// One padded row for each frame. The caller discards those that it has read.
  [[nodiscard]] SlidingBuffer<float>& outputs() { return outputs_; }

 private:
  // The input frames that one layer still needs.
  struct LayerState {
    explicit LayerState(Index width) : rows(width), unquantised(width) {}

    SlidingBuffer<std::int16_t> rows;
    SlidingBuffer<float> scales;
    SlidingBuffer<float> unquantised;  // Kept only if a layer adds them to its outputs.
    Index last_skip_layer = -1;        // The last such layer.
    Index output_count = 0;            // Frames that this layer has produced.
  };

  template <class = void>
  float* reserve_scratch(Index size) {
    if (size > std::ssize(scratch_)) scratch_.resize(size);
    return scratch_.data();
  }

  template <class = void>
  void append_inputs(Index k, Index count, bool is_last) {
    const MlpLayer& layer = mlp_.layers()[k];
    LayerState& state = states_[k];
    const Index width = state.rows.width();
    if (state.last_skip_layer >= 0)
      state.unquantised.append({scratch_.data(), scratch_.data() + count * width});
    simd::quantise(scratch_.data(), count, width, layer.normalise ? layer.inputs : 0,
                   state.rows.extend(count), state.scales.extend(count));
    if (!is_last) return;
    state.rows.append_zeros(layer.look_ahead());
    state.scales.append_zeros(layer.look_ahead());
  }

  // Returns the number of frames produced.
  template <class = void>
  Index run_layer(Index k) {
    const MlpLayer& layer = mlp_.layers()[k];
    LayerState& state = states_[k];
    const Index first = state.output_count;
    const Index count = state.rows.end() - layer.look_ahead() - first;
    if (count <= 0) return 0;
    const Index width = simd::padded(layer.outputs);
    float* out =
        k + 1 == std::ssize(states_) ? outputs_.extend(count) : reserve_scratch(count * width);
    for (std::size_t tap = 0; tap < layer.taps.size(); ++tap) {
      const Index tap_frame = first + layer.taps[tap];
      simd::multiply_add(layer.weights[tap], state.rows.row(tap_frame), state.scales.row(tap_frame),
                         count, tap == 0 ? layer.bias.data() : out, tap == 0 ? 0 : width, out);
    }
    LayerState* skip_source = layer.skip > 0 ? &states_[k + 1 - layer.skip] : nullptr;
    simd::activate(layer.activation,
                   skip_source != nullptr ? skip_source->unquantised.row(first) : nullptr, out,
                   count * width);
    state.output_count += count;
    state.rows.discard_before(state.output_count - layer.look_back());
    state.scales.discard_before(state.output_count - layer.look_back());
    if (skip_source != nullptr && skip_source->last_skip_layer == k)
      skip_source->unquantised.discard_before(state.output_count);
    return count;
  }

  Mlp mlp_;
  std::vector<LayerState> states_;
  SlidingBuffer<float> outputs_;
  // Each layer's new inputs in turn, so that they stay in the cache.
  AlignedVector<float> scratch_;
  Index pending_count_ = 0;  // Frames in `scratch_` that `run` has not processed.
};

using RowMatrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// Runs a network on a whole sequence, one frame a row.
template <class = void>
RowMatrix run_mlp(const Mlp& mlp, const RowMatrix& frames) {
  require(frames.cols() == mlp.inputs(),
          "frames must have {} columns, the network's input width, got {}", mlp.inputs(),
          frames.cols());
  MlpRunner runner(mlp);
  for (const auto& frame : frames.rowwise()) std::ranges::copy(frame, runner.add_frames(1));
  runner.run(true);
  return RowMatrix::Map(runner.outputs().row(0), frames.rows(), runner.outputs().width())
      .leftCols(mlp.outputs());
}

}  // namespace glottis
