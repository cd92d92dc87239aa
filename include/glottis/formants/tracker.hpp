#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "glottis/formants/frame.hpp"
#include "glottis/pitch/pitch.hpp"

namespace glottis {

/// The default tracker, for sound that arrives in blocks of any size.
class GLOTTIS_API FormantTracker {
 public:
  explicit FormantTracker(int sample_rate, const std::optional<Mlp>& model = {},
                          const std::optional<Mlp>& pitch_model = {});
  FormantTracker(FormantTracker&& other) noexcept;
  FormantTracker& operator=(FormantTracker&& other) noexcept;
  ~FormantTracker();

  void reset();
  /// Throws if `push` would.
  void check(std::span<const float> block) const;
  /// Appends each 10 ms frame that `block` completes; with the `last` block, all that remain.
  void push(std::span<const float> block, bool last, std::vector<FormantFrame>& frames);

 private:
  struct Stages;
  std::unique_ptr<Stages> stages_;
};

}  // namespace glottis
