#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "glottis/formants/tracker.hpp"
#include "glottis/lp/methods.hpp"
#include "glottis/pitch/closures.hpp"

namespace glottis {

enum class FormantMethod : std::uint8_t {
  kNetwork,  ///< The most accurate, and the only one with error bars.
  kDp,       ///< All-pole candidates and Talkin's dynamic programming.
  kPlpDnn,   ///< The network of Gowda et al. (2021), refined by all-pole peaks.
};

inline constexpr std::array<std::string_view, 3> kFormantMethodNames{"network", "dp", "plp-dnn"};

struct FormantOptions {
  double step = kFrameStep;  ///< Seconds between frames.
  FormantMethod method = FormantMethod::kNetwork;
  std::optional<Mlp> model;  ///< Your own weights, instead of the built-in ones.

  /// The all-pole fit of the paper's trackers. Unless set, each takes the one that served it best
  /// in the paper: QCP-COV for `kDp`, and QCP-FBCOV for `kPlpDnn`.
  std::optional<LpMethod> lp;
  bool refine = true;  ///< Whether `kPlpDnn` moves to all-pole peaks.
  bool rasta = false;  ///< Whether `kPlpDnn` takes RASTA-PLP, which erases sustained vowels.
  std::optional<ClosureMarks> closures;  ///< For the QCP fits.

  void declare(OptionList& options) {
    declare_step(options, step);
    options.add_enum("method", method, kFormantMethodNames, "The tracker");
    declare_model(options, model);
    std::vector<std::string_view> lp_names(kLpMethodNames.begin(), kLpMethodNames.end());
    lp_names.emplace_back("none");
    options.add_choice("lp", lp_names, "",
                       "The all-pole fit for dp (default: qcp-cov) or plp-dnn (default: qcp-fbcov)",
                       [this](Index index) {
                         refine = index < std::ssize(kLpMethodNames);
                         if (refine) lp = static_cast<LpMethod>(index);
                       });
    options.add("rasta", rasta, "Give plp-dnn RASTA-PLP, not plain PLP");
  }

  [[nodiscard]] LpMethod get_lp_method() const {
    return lp.value_or(method == FormantMethod::kDp ? LpMethod::kQcpCov : LpMethod::kQcpFbcov);
  }

  [[nodiscard]] bool uses_closures() const {
    const bool fits = method == FormantMethod::kDp || (method == FormantMethod::kPlpDnn && refine);
    return fits && needs_closures(get_lp_method());
  }
};

/// Voicing, pitch and four formants with their bandwidths and error bars, for any voice.
GLOTTIS_API std::vector<FormantFrame> track_formants(SignalView sound,
                                                     const FormantOptions& options = {});

}  // namespace glottis
