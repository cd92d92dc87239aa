#pragma once

// The headers that nearly every translation unit parses.

#include <algorithm>
#include <complex>
#include <filesystem>
#include <format>
#include <fstream>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <ranges>
#include <set>

#include "glottis/core/eigen.hpp"
