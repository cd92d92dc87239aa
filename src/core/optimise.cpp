#include "glottis/core/optimise.hpp"

#include <Eigen/Cholesky>
#include <Eigen/QR>

namespace glottis {

LeastSquares solve_least_squares(Eigen::MatrixXd a, const Eigen::VectorXd& b) {
  const Eigen::ArrayXd column_norms = a.colwise().norm().array().max(1e-300);
  a.array().rowwise() /= column_norms.transpose();
  Eigen::CompleteOrthogonalDecomposition<Eigen::MatrixXd> decomposition(a.rows(), a.cols());
  decomposition.setThreshold(1e-11).compute(a);
  const Eigen::VectorXd scaled = decomposition.solve(b);
  return {.solution = scaled.array() / column_norms, .rank = decomposition.rank()};
}

bool factor_cholesky(Eigen::MatrixXd& matrix) {
  return Eigen::LLT<Eigen::Ref<Eigen::MatrixXd>>(matrix).info() == Eigen::Success;
}

Eigen::MatrixXd compute_lower_gram(const Eigen::MatrixXd& a) {
  Eigen::MatrixXd gram = Eigen::MatrixXd::Zero(a.cols(), a.cols());
  gram.selfadjointView<Eigen::Lower>().rankUpdate(a.transpose());
  return gram;
}

Eigen::VectorXd solve_transposed(const Eigen::MatrixXd& factor, Eigen::VectorXd b) {
  for (Index k = b.size() - 1; k >= 0; --k) {
    const Index tail_size = b.size() - 1 - k;
    b[k] = (b[k] - factor.col(k).segment(k + 1, tail_size).dot(b.tail(tail_size))) / factor(k, k);
  }
  return b;
}

}  // namespace glottis
