#pragma once

#include <algorithm>
#include <array>
#include <utility>

#include "glottis/core/eigen.hpp"
#include "glottis/core/export.hpp"
#include "glottis/core/numbers.hpp"

namespace glottis {

struct LeastSquares {
  Eigen::VectorXd solution;
  Index rank = 0;
};

/// Minimises |A·x − b|. The columns are first scaled to unit norm, and where they are linearly
/// dependent the solution has minimum norm.
GLOTTIS_API LeastSquares solve_least_squares(Eigen::MatrixXd a, const Eigen::VectorXd& b);

/// Replaces a symmetric matrix's lower triangle by its Cholesky factor. Returns false if it is not
/// positive definite.
GLOTTIS_API bool factor_cholesky(Eigen::MatrixXd& matrix);

/// AᵀA, in the lower triangle.
GLOTTIS_API Eigen::MatrixXd compute_lower_gram(const Eigen::MatrixXd& a);

/// Solves Lᵀ·x = b for the top left corner of a Cholesky factor that is as large as `b`.
GLOTTIS_API Eigen::VectorXd solve_transposed(const Eigen::MatrixXd& factor, Eigen::VectorXd b);

template <int kSize>
struct Minimum {
  Eigen::Matrix<double, kSize, 1> point;
  double cost = 0;
};

/// The simplex search of Nelder and Mead (1965), from `start` and a step of `steps` along each
/// axis. `cost` may be infinite outside its domain.
template <int kSize, class Cost>
Minimum<kSize> nelder_mead(Cost cost, const Eigen::Matrix<double, kSize, 1>& start,
                           const Eigen::Matrix<double, kSize, 1>& steps, int evaluation_budget) {
  using Point = Eigen::Matrix<double, kSize, 1>;
  const auto evaluate = [&](const Point& point) {
    --evaluation_budget;
    return Minimum<kSize>{point, cost(point)};
  };
  std::array<Minimum<kSize>, kSize + 1> vertices;
  vertices[kSize] = evaluate(start);
  for (int k = 0; k < kSize; ++k) vertices[k] = evaluate(start + steps[k] * Point::Unit(k));
  while (true) {
    std::ranges::sort(vertices, {}, &Minimum<kSize>::cost);
    if (evaluation_budget <= 0) return vertices.front();
    Minimum<kSize>& worst = vertices.back();
    Point centroid = Point::Zero();
    for (int k = 0; k < kSize; ++k) centroid += vertices[k].point / kSize;
    const Point direction = centroid - worst.point;
    const Minimum<kSize> reflected = evaluate(centroid + direction);
    if (reflected.cost < vertices.front().cost) {
      const Minimum<kSize> expanded = evaluate(centroid + 2 * direction);
      worst = expanded.cost < reflected.cost ? expanded : reflected;
    } else if (reflected.cost < vertices[kSize - 1].cost) {
      worst = reflected;
    } else if (const auto contracted =
                   evaluate(centroid + (reflected.cost < worst.cost ? 0.5 : -0.5) * direction);
               contracted.cost < std::min(reflected.cost, worst.cost)) {
      worst = contracted;
    } else {
      for (int k = 1; k <= kSize; ++k)
        vertices[k] = evaluate((vertices[0].point + vertices[k].point) / 2);
    }
  }
}

}  // namespace glottis
