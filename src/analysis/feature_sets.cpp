#include "analysis/feature_sets.hpp"

#include <algorithm>
#include <array>

#include "formants/features.hpp"
#include "glottis/formants/plp.hpp"
#include "glottis/nn/streaming_inference.hpp"
#include "pitch/features.hpp"

namespace glottis {
namespace {

template <class Features>
constexpr FeatureSet make_feature_set() {
  return {.name = Features::kName,
          .width = Features::kFeatureCount,
          .hop = Features::kHop,
          .extract = &extract_features<Features>};
}

}  // namespace

const FeatureSet& find_features(std::string_view name) {
  static constexpr std::array kSets{
      make_feature_set<FormantFeatures>(), make_feature_set<PitchFeatures>(),
      make_feature_set<GciFeatures>(), make_feature_set<PlpFeatures<false>>(),
      make_feature_set<PlpFeatures<true>>()};
  const auto* set = std::ranges::find(kSets, name, &FeatureSet::name);
  require(set != kSets.end(), "no features are named '{}'", name);
  return *set;
}

}  // namespace glottis
