#include "glottis/core/roots.hpp"

#include <algorithm>
#include <array>

#include "glottis/core/error.hpp"

namespace glottis {
namespace {

using Complex = std::complex<double>;

// The standard division and square root guard against infinities, at several times the cost.
Complex divide(Complex a, Complex b) { return a * std::conj(b) * (1 / std::norm(b)); }

Complex compute_square_root(Complex z) {
  const double larger = std::sqrt((std::sqrt(std::norm(z)) + std::abs(z.real())) / 2);
  const double smaller = larger > 0 ? z.imag() / (2 * larger) : 0;
  return z.real() >= 0 ? Complex(larger, smaller) : Complex(smaller, larger);
}

// Laguerre's method converges cubically, and from almost anywhere.
Complex find_laguerre_root(std::span<const double> c, Complex z) {
  const auto degree = static_cast<double>(c.size() - 1);
  for (int iteration = 1; iteration <= 200; ++iteration) {
    Complex value = c[0];
    Complex derivative = 0;
    Complex half_second_derivative = 0;
    for (const double coefficient : c.subspan(1)) {
      half_second_derivative = half_second_derivative * z + derivative;
      derivative = derivative * z + value;
      value = value * z + coefficient;
    }
    const Complex radical =
        compute_square_root((degree - 1) * ((degree - 1) * derivative * derivative -
                                            2 * degree * value * half_second_derivative));
    const bool is_aligned = (derivative * std::conj(radical)).real() >= 0;
    const Complex divisor = is_aligned ? derivative + radical : derivative - radical;
    if (std::norm(value) == 0) break;
    const Complex step =
        std::norm(divisor) > 0 ? divide(degree * value, divisor) : std::polar(1.0, 1.0 * iteration);
    // Shortening every tenth step breaks the rare limit cycle.
    z -= iteration % 10 == 0 ? step * (0.3 + 0.002 * iteration) : step;
    if (std::norm(step) <= 1e-14 * std::norm(z)) break;  // The next would be below rounding.
  }
  return z;
}

}  // namespace

std::vector<Complex> find_polynomial_roots(std::span<const double> coefficients) {
  std::array<double, 65> storage{};
  while (!coefficients.empty() && coefficients.front() == 0) coefficients = coefficients.subspan(1);
  require(coefficients.size() <= storage.size(),
          "the polynomial's degree must be at most 64, got {}", std::ssize(coefficients) - 1);
  std::span<double> c(storage.begin(), std::ranges::copy(coefficients, storage.begin()).out);
  std::vector<Complex> roots;
  roots.reserve(c.size());
  for (; c.size() > 1 && c.back() == 0; c = c.first(c.size() - 1)) roots.emplace_back(0);

  // Speech has its roots just inside the unit circle. Rotating the start by the golden angle each
  // time deflates them from all sides in turn, which keeps the quotients well conditioned.
  for (Complex start(0.3, 0.85); c.size() > 1; start *= Complex(-0.7373688781, 0.6754902943)) {
    const Complex z = c.size() == 2 ? -c[1] / c[0] : find_laguerre_root(c, start);
    if (square(z.imag()) <= 1e-16 * std::norm(z)) {
      for (std::size_t k = 1; k + 1 < c.size(); ++k) c[k] += z.real() * c[k - 1];
      c = c.first(c.size() - 1);
      roots.emplace_back(z.real());
    } else {
      for (std::size_t k = 1; k + 2 < c.size(); ++k) {
        c[k] += 2 * z.real() * c[k - 1] - (k > 1 ? std::norm(z) * c[k - 2] : 0);
      }
      c = c.first(c.size() - 2);
      roots.emplace_back(z.real(), std::abs(z.imag()));
    }
  }
  return roots;
}

std::vector<Resonance> compute_resonances(std::span<const double> coefficients,
                                          double sample_rate) {
  std::vector<Resonance> resonances;
  resonances.reserve(coefficients.size() / 2);
  for (const Complex root : find_polynomial_roots(coefficients)) {
    if (root.imag() > 0) resonances.push_back(from_root(root, sample_rate));
  }
  std::ranges::sort(resonances, {}, &Resonance::frequency);
  return resonances;
}

}  // namespace glottis
