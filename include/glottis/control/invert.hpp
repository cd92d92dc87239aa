#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "glottis/core/options.hpp"
#include "glottis/formants/frame.hpp"
#include "glottis/nn/mlp.hpp"
#include "glottis/tract/area_model.hpp"

namespace glottis {

enum class InverseMethod : std::uint8_t {
  kDefault,
  kPaper,  ///< The network of Howard and Birkholz (2018). It is trained on the built-in plant
           ///< alone.
};

inline constexpr std::array<std::string_view, 2> kInverseMethodNames{"default", "paper"};

struct InverseOptions {
  InverseMethod method = InverseMethod::kDefault;
  std::optional<Mlp> model;  ///< Your own weights for `kPaper`.

  void declare(OptionList& options) {
    options.add_enum("method", method, kInverseMethodNames, "The inverse");
    options.add_loaded("model", model, "Your own weights for the method 'paper'");
  }
};

/// Its shape and formants are absent in silence.
struct ShapeFrame {
  double time = 0;
  TractShape shape = TractShape::Constant(kAbsent);
  Eigen::Array3d formants = Eigen::Array3d::Constant(kAbsent);  ///< The shape's own.
  FormantFrame heard;                                           ///< The tracker's frame.
  double level = 0;                                             ///< The sound's RMS over 30 ms.

  [[nodiscard]] bool has_shape() const { return is_present(shape[0]); }
};

/// A smooth path of tract shapes that would make this sound, one every 5 ms.
GLOTTIS_API std::vector<ShapeFrame> invert(SignalView sound, const InverseOptions& options = {});

/// Synthesises the shapes at 16 kHz, with the recording's pitch and loudness. Where they are absent
/// the result is silent.
GLOTTIS_API Signal speak_shapes(std::span<const ShapeFrame> frames);

}  // namespace glottis
