#pragma once

#include <string>

#include "plot/chart.hpp"

namespace glottis {

std::string encode_greyscale_png(const Backdrop::Pixels& pixels);

}  // namespace glottis
