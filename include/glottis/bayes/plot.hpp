#pragma once

#include <string>

#include "glottis/bayes/fit.hpp"

namespace glottis {

/// An SVG plot of a fit: the data and the model, the model's parts, the flow, and each formant's
/// posterior.
GLOTTIS_API std::string plot_fit(const FormantFit& fit, const std::string& title);

}  // namespace glottis
