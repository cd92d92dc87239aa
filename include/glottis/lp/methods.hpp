#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace glottis {

/// The six all-pole estimators of Gowda et al. (2021): plain or quasi-closed-phase weights, with
/// the autocorrelation, covariance or forward-backward covariance range.
enum class LpMethod : std::uint8_t { kLpAcor, kLpCov, kLpFbcov, kQcpAcor, kQcpCov, kQcpFbcov };

/// In the order of `LpMethod`.
inline constexpr std::array<std::string_view, 6> kLpMethodNames{"lp-acor",  "lp-cov",  "lp-fbcov",
                                                                "qcp-acor", "qcp-cov", "qcp-fbcov"};

constexpr bool needs_closures(LpMethod method) { return method >= LpMethod::kQcpAcor; }

}  // namespace glottis
