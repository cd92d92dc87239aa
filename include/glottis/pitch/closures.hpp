#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "glottis/pitch/pitch.hpp"

/// Glottal closure instants (GCIs).
namespace glottis {

enum class ClosureMethod : std::uint8_t {
  kNetwork,
  kSedreams,
  kEgg,  ///< The signal is an electroglottograph's, not a microphone's.
};

inline constexpr std::array<std::string_view, 3> kClosureMethodNames{"network", "sedreams", "egg"};

struct ClosureOptions {
  ClosureMethod method = ClosureMethod::kNetwork;
  std::optional<Mlp> model;  ///< Your own weights for `kNetwork`.

  void declare(OptionList& options) {
    options.add_enum("method", method, kClosureMethodNames, "The detector");
    declare_model(options, model);
  }
};

/// The instants at which the glottis closes, in seconds, for either polarity.
GLOTTIS_API std::vector<double> find_closures(SignalView sound, const ClosureOptions& options = {});

/// Closures that a pitch-synchronous method is given, instead of detecting its own.
struct ClosureMarks {
  std::vector<double> times;  ///< Ascending.
  /// An electroglottograph's marks precede the sound. They are delayed to align with it.
  bool from_egg = false;
};

}  // namespace glottis
