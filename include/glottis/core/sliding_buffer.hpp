#pragma once

#include <algorithm>
#include <cassert>
#include <span>

#include "glottis/core/aligned.hpp"
#include "glottis/core/numbers.hpp"

namespace glottis {

/// A sliding window over an unbounded sequence of rows. Rows keep their position in the sequence as
/// earlier ones are discarded, and are contiguous in memory.
template <class T>
class SlidingBuffer {
 public:
  explicit SlidingBuffer(Index width = 1) : width_(width) {}

  /// Clears the buffer, and puts `padding` rows of zeros before row 0.
  void reset(Index padding = 0) {
    begin_ = -padding;
    end_ = 0;
    reserve(padding);
    std::fill_n(values_.begin(), padding * width_, T{});
  }

  /// The storage never shrinks, so a steady stream stops allocating.
  void reserve(Index rows) {
    if (rows * width_ > std::ssize(values_)) values_.resize(rows * width_);
  }

  /// Adds rows for the caller to fill. Pointers to earlier rows become invalid.
  T* extend(Index rows) {
    reserve(end_ - begin_ + rows);
    end_ += rows;
    return row(end_ - rows);
  }

  void append(std::span<const T> values) {
    std::copy_n(values.data(), values.size(), extend(std::ssize(values) / width_));
  }

  void append_zeros(Index rows) { std::fill_n(extend(rows), rows * width_, T{}); }

  void discard_before(Index position) {
    position = std::min(position, end_);
    if (position <= begin_) return;
    std::copy(row(position), row(end_), values_.begin());
    begin_ = position;
  }

  [[nodiscard]] T* row(Index position) { return values_.data() + get_offset(position); }
  [[nodiscard]] const T* row(Index position) const { return values_.data() + get_offset(position); }
  [[nodiscard]] std::span<const T> rows(Index from, Index to) const { return {row(from), row(to)}; }

  [[nodiscard]] Index begin() const { return begin_; }
  [[nodiscard]] Index end() const { return end_; }
  [[nodiscard]] Index width() const { return width_; }

 private:
  [[nodiscard]] Index get_offset(Index position) const {
    assert(position >= begin_ && position <= end_);
    return (position - begin_) * width_;
  }

  AlignedVector<T> values_;
  Index width_;
  Index begin_ = 0;
  Index end_ = 0;
};

}  // namespace glottis
