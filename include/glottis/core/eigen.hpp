#pragma once

// Public headers include Eigen through this file.

#include "glottis/core/eigen_config.hpp"

#include <Eigen/Core>

static_assert(EIGEN_DEFAULT_ALIGN_BYTES == 16 && EIGEN_MAX_ALIGN_BYTES == 16,
              "glottis shares Eigen objects with your code and needs Eigen's 16-byte alignment: "
              "link glottis::glottis or include glottis/core/eigen_config.hpp before Eigen, and do "
              "not set EIGEN_MAX_ALIGN_BYTES, EIGEN_DONT_ALIGN or EIGEN_DONT_VECTORIZE yourself");
