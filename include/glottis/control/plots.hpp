#pragma once

#include <span>
#include <string>

#include "glottis/control/experiment.hpp"
#include "glottis/control/invert.hpp"

namespace glottis {

/// Returns an SVG plot of the formants, the shape parameters, and the area function at up to five
/// times.
GLOTTIS_API std::string plot_shapes(std::span<const ShapeFrame> frames, const std::string& title);

/// Returns an SVG plot of an experiment's formants and commands.
GLOTTIS_API std::string plot_experiment(const ControlTrace& trace, const std::string& title);

}  // namespace glottis
