#pragma once

#include <string_view>

#include "glottis/core/signal.hpp"
#include "glottis/nn/runner.hpp"

namespace glottis {

/// A network's input features, selected at run time by the name that its weights record.
struct FeatureSet {
  std::string_view name;
  Index width;  ///< Features in a row.
  Index hop;    ///< Samples at 8 kHz between rows.
  RowMatrix (*extract)(SignalView);
};

/// Throws if no set has `name`.
const FeatureSet& find_features(std::string_view name);

}  // namespace glottis
