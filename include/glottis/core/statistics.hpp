#pragma once

#include <algorithm>
#include <vector>

#include "glottis/core/export.hpp"
#include "glottis/core/numbers.hpp"

namespace glottis {

/// The quantile of the present values at `fraction`, from 0 to 1, linearly interpolated; absent if
/// there are none.
GLOTTIS_API double quantile(std::vector<double> values, double fraction);

inline double median(std::vector<double> values) { return quantile(std::move(values), 0.5); }

/// The running mean of the values that are present; absent if there are none.
class Mean {
 public:
  void add(double value) {
    if (!is_present(value)) return;
    sum_ += value;
    ++count_;
  }

  void add(const Mean& other) {
    sum_ += other.sum_;
    count_ += other.count_;
  }

  [[nodiscard]] double value() const { return count_ > 0 ? sum_ / count_ : kAbsent; }

 private:
  double sum_ = 0;
  double count_ = 0;
};

/// Keeps every item of a sequence up to `kMaxSize` items, and then every second, every fourth and
/// so on: enough for a median, in bounded memory.
template <class T>
class DecimatingSampler {
 public:
  static constexpr std::size_t kMaxSize = 65536;

  void add(const T& item) {
    if (input_count_++ % stride_ != 0) return;
    items_.push_back(item);
    if (items_.size() <= kMaxSize) return;
    for (std::size_t k = 0; 2 * k < items_.size(); ++k) items_[k] = items_[2 * k];
    items_.resize((items_.size() + 1) / 2);
    stride_ *= 2;
  }

  [[nodiscard]] const std::vector<T>& get_items() const { return items_; }
  [[nodiscard]] Index get_input_count() const { return input_count_; }

 private:
  std::vector<T> items_;
  Index input_count_ = 0;
  Index stride_ = 1;
};

}  // namespace glottis
