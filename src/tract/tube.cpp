#include "glottis/tract/tube.hpp"

#include <algorithm>
#include <array>

#include "glottis/core/error.hpp"

namespace glottis {
namespace {

using Complex = std::complex<double>;

constexpr double kAirImpedance = kAirDensity * kSoundSpeed;

void check_tube(const Tube& tube, int depth = 0) {
  require(depth <= 8, "a tube's branches may nest at most 8 deep, got {}", depth);
  require(!tube.sections.empty(), "a tube needs at least one section");
  for (const auto& [length, area] : tube.sections) {
    require(length > 0 && length <= 1000,
            "a section must be over 0 and at most 1000 cm long, got length {}", length);
    require(area >= 1e-6 && area <= 1e4, "a section's area must be from 1e-6 to 10000 cm², got {}",
            area);
  }
  require(tube.damping >= 0 && tube.damping <= 100,
          "a tube's damping must be from 0 to 100, got {}", tube.damping);
  for (const Tube& branch : tube.branches) {
    require(branch.junction >= 0 && branch.junction < std::ssize(tube.sections),
            "a branch's junction must be from 0 to {}, its parent's last section, got {}",
            tube.sections.size() - 1, branch.junction);
    check_tube(branch, depth + 1);
  }
}

void check_tube_arguments(const Tube& tube, const TubeOptions& options) {
  check_tube(tube);
  require(options.wall_frequency >= 0 && options.wall_frequency <= 1000,
          "wall_frequency must be from 0 to 1000 Hz, got {}", options.wall_frequency);
  require(options.crowding >= 0 && options.crowding <= 2, "crowding must be from 0 to 2, got {}",
          options.crowding);
}

// The standard library's complex sqrt and division guard against overflow, and would dominate the
// run time.
Complex fast_sqrt(Complex z) {
  const double larger = std::sqrt((std::sqrt(std::norm(z)) + std::abs(z.real())) / 2);
  const double smaller = std::abs(z.imag()) / (2 * larger);
  return z.real() >= 0 ? Complex(larger, std::copysign(smaller, z.imag()))
                       : Complex(smaller, std::copysign(larger, z.imag()));
}
Complex fast_divide(Complex a, Complex b) { return a * std::conj(b) / std::norm(b); }

// The acoustic mass of the air just outside an opening, which moves with the air inside it.
double compute_radiation_mass(double area) {
  return 8 * kAirDensity / (3 * kPi * std::sqrt(kPi * area));
}

// The corresponding mass inside the tube, at the junction of sections `k` − 1 and `k`.
double compute_junction_mass(const Tube& tube, Index k, const TubeOptions& options) {
  if (k == 0 || options.crowding == 0) return 0;
  const auto [narrow, wide] = std::minmax(tube.sections[k - 1].area, tube.sections[k].area);
  return options.crowding * compute_radiation_mass(narrow) * (1 - std::sqrt(narrow / wide));
}

// Applies the chain matrices from the far end to the near end, at s = j2πf. `radiation_scale`, up
// to 1, scales the radiation conductance of each opening.
TubeResponse compute_chain_response(const Tube& tube, Complex s, const TubeOptions& options,
                                    double radiation_scale = 1) {
  Complex gamma = 1;
  Complex sigma = s;
  Complex load = 0;
  if (options.lossy) {
    const double friction = 130 * kPi * tube.damping;
    const Complex shunt = s + tube.damping * fast_sqrt(4.0 * s) +
                          fast_divide(s * square(2 * kPi * options.wall_frequency),
                                      s * (s + 130 * kPi) + square(30 * kPi));
    gamma = fast_sqrt(fast_divide(friction + s, shunt));
    sigma = gamma * shunt;
    const double area = tube.sections.back().area;
    const double resistance = 128 * kAirImpedance / (9 * square(kPi) * area * radiation_scale);
    load = fast_divide(s * compute_radiation_mass(area) * resistance,
                       resistance + s * compute_radiation_mass(area));
  }
  TubeResponse state = tube.closed ? TubeResponse{.pressure = 1, .flow = 0, .radiated = 0}
                                   : TubeResponse{.pressure = load, .flow = 1, .radiated = 1};
  double length = 0;
  Complex cosh;
  Complex series;
  Complex parallel;
  for (Index k = std::ssize(tube.sections) - 1; k >= 0; --k) {
    const TubeSection& section = tube.sections[k];
    if (section.length != length) {
      length = section.length;
      const Complex exp_positive = std::exp(sigma * (length / kSoundSpeed));
      const Complex exp_negative = fast_divide(1, exp_positive);
      cosh = (exp_positive + exp_negative) / 2.0;
      series = (exp_positive - exp_negative) * gamma * (kAirImpedance / 2);
      parallel = fast_divide(exp_positive - exp_negative, gamma) / (2 * kAirImpedance);
    }
    state = {.pressure = cosh * state.pressure + series * (1 / section.area) * state.flow,
             .flow = parallel * section.area * state.pressure + cosh * state.flow,
             .radiated = state.radiated};
    if (options.crowding > 0)
      state.pressure += s * compute_junction_mass(tube, k, options) * state.flow;
    for (const Tube& branch : tube.branches) {
      if (branch.junction != k) continue;
      // Scaling each side by the other's pressure makes the two pressures equal.
      const TubeResponse branch_state = compute_chain_response(branch, s, options, radiation_scale);
      state = {.pressure = state.pressure * branch_state.pressure,
               .flow = state.flow * branch_state.pressure + branch_state.flow * state.pressure,
               .radiated =
                   state.radiated * branch_state.pressure + branch_state.radiated * state.pressure};
    }
  }
  return state;
}

// The lossless response, where pressure and flow are real apart from a factor of j.
struct StandingWave {
  double pressure = 0;
  double flow = 0;
  Index node_count = 0;  // Pressure nodes.

  // Sturm's theorem: each resonance below the frequency adds a node, so close resonances are never
  // missed.
  [[nodiscard]] Index count_resonances_below() const {
    return node_count + (pressure * flow > 0 ? 1 : 0);
  }
};

StandingWave compute_standing_wave(const Tube& tube, double frequency, const TubeOptions& options) {
  const double omega = 2 * kPi * frequency;
  const double mass = options.lossy ? compute_radiation_mass(tube.sections.back().area) : 1e-200;
  StandingWave state = tube.closed ? StandingWave{.pressure = 1, .flow = 0}
                                   : StandingWave{.pressure = -omega * mass, .flow = 1};
  double length = 0;
  double cosine = 0;
  double sine = 0;
  Index half_wave_count = 0;
  for (Index k = std::ssize(tube.sections) - 1; k >= 0; --k) {
    const TubeSection& section = tube.sections[k];
    if (section.length != length) {
      length = section.length;
      const double angle = omega * length / kSoundSpeed;
      half_wave_count = static_cast<Index>(angle / kPi);
      cosine = std::cos(angle);
      sine = std::sin(angle);
    }
    const double pressure =
        cosine * state.pressure - sine * kAirImpedance / section.area * state.flow;
    const bool has_crossed_zero =
        ((pressure < 0) != (state.pressure < 0)) != (half_wave_count % 2 == 1);
    state = {
        .pressure = pressure,
        .flow = sine * (section.area * (1 / kAirImpedance)) * state.pressure + cosine * state.flow,
        .node_count = state.node_count + half_wave_count + (has_crossed_zero ? 1 : 0)};
    if (options.crowding > 0) {
      state.pressure -= omega * compute_junction_mass(tube, k, options) * state.flow;
      state.node_count += (pressure < 0) != (state.pressure < 0) ? 1 : 0;
    }
    for (const Tube& branch : tube.branches) {
      if (branch.junction != k) continue;
      const StandingWave branch_state = compute_standing_wave(branch, frequency, options);
      state = {.pressure = state.pressure * branch_state.pressure,
               .flow = state.flow * branch_state.pressure + branch_state.flow * state.pressure,
               .node_count = state.node_count + branch_state.node_count};
    }
  }
  return state;
}

// Isolates each lossless resonance in a bracket, then refines it by false position (the Illinois
// rule).
std::vector<double> find_lossless_frequencies(const Tube& tube, Index count,
                                              const TubeOptions& options) {
  struct Probe {
    double frequency;
    StandingWave wave;
  };
  const auto evaluate_probe = [&](double frequency) {
    return Probe{.frequency = frequency, .wave = compute_standing_wave(tube, frequency, options)};
  };
  const double spacing = kSoundSpeed / (2 * tube.length());
  const double tolerance = options.lossy ? 3e-3 : 1e-11;  // With losses, only an initial value.
  std::vector<double> frequencies;
  Probe low = evaluate_probe(1e-6 * spacing);
  // A closed tube's first resonance is at 0 Hz.
  for (Index resonance_index = low.wave.count_resonances_below(); std::ssize(frequencies) < count;
       ++resonance_index) {
    Probe high = low;
    while (high.wave.count_resonances_below() <= resonance_index) {
      low = high;
      high = evaluate_probe(high.frequency + 0.618 * spacing);
    }
    for (int step = 0; step < 60 && high.wave.count_resonances_below() > resonance_index + 1;
         ++step) {
      const Probe middle = evaluate_probe((low.frequency + high.frequency) / 2);
      (middle.wave.count_resonances_below() > resonance_index ? high : low) = middle;
    }
    Probe retained = low;
    Probe latest = high;
    for (int step = 0; step < 60; ++step) {
      const double delta = latest.wave.flow * (retained.frequency - latest.frequency) /
                           (latest.wave.flow - retained.wave.flow);
      if (!std::isfinite(delta)) break;
      const Probe next = evaluate_probe(latest.frequency + delta);
      if (next.wave.flow * latest.wave.flow < 0) {
        retained = latest;
      } else {
        retained.wave.flow /= 2;
      }
      latest = next;
      // A small step does not imply convergence: the bracket may end just below the next resonance.
      if (std::abs(retained.frequency - latest.frequency) <= tolerance * latest.frequency ||
          delta == 0)
        break;
    }
    frequencies.push_back(latest.frequency);
    low = high;
  }
  return frequencies;
}

// The secant method in complex frequency. Deflation by the current estimates of the neighbouring
// roots prevents convergence to one of them.
Complex refine_root(const Tube& tube, const TubeOptions& options, const std::vector<Complex>& roots,
                    std::size_t index, double radiation_scale) {
  const auto evaluate_flow = [&](Complex f) {
    Complex deflation = 1;
    for (std::size_t k = index > 2 ? index - 2 : 0; k < std::min(index + 2, roots.size()); ++k) {
      if (k != index && is_present(roots[k].real())) deflation *= f * f - roots[k] * roots[k];
    }
    return fast_divide(
        compute_chain_response(tube, Complex(0, 2 * kPi) * f, options, radiation_scale).flow,
        deflation);
  };
  Complex previous = roots[index] + Complex(0, 3);
  Complex previous_flow = evaluate_flow(previous);
  Complex f = roots[index];
  for (int step = 0; step < 80; ++step) {
    const Complex value = evaluate_flow(f);
    Complex delta = fast_divide(value * (previous - f), value - previous_flow);
    delta /= std::max(std::sqrt(std::norm(delta)) / (0.04 * roots[index].real() + 20), 1.0);
    previous = f;
    previous_flow = value;
    f += delta;
    if (std::norm(delta) < square(0.01)) return f.real() > 1 ? f : Complex(kAbsent, kAbsent);
  }
  return {kAbsent, kAbsent};
}

// With strong radiation, a root lies far from its lossless initial value and the search may
// converge to another. In that case the radiation is increased in stages (continuation).
std::vector<Complex> find_lossy_roots(const Tube& tube, const TubeOptions& options,
                                      const std::vector<Complex>& initial_roots) {
  std::vector<Complex> roots;
  for (const int stage_count : {1, 12}) {
    roots = initial_roots;
    bool is_near_initial = true;
    for (int stage = 1; stage <= stage_count; ++stage) {
      for (std::size_t k = 0; k < roots.size(); ++k) {
        roots[k] = refine_root(tube, options, roots, k, static_cast<double>(stage) / stage_count);
        is_near_initial = is_near_initial && std::abs(roots[k].real() - initial_roots[k].real()) <
                                                 0.06 * initial_roots[k].real() + 20;
      }
    }
    if (is_near_initial) break;
  }
  return roots;
}

}  // namespace

std::vector<TubeResponse> tube_response(const Tube& tube, const std::vector<double>& frequencies,
                                        const TubeOptions& options) {
  check_tube_arguments(tube, options);
  std::vector<TubeResponse> responses;
  responses.reserve(frequencies.size());
  for (const double frequency : frequencies) {
    require(frequency > 0 && frequency <= 1e6,
            "frequencies must be above 0 Hz and at most 1 MHz, got {}", frequency);
    responses.push_back(compute_chain_response(tube, {0, 2 * kPi * frequency}, options));
  }
  return responses;
}

std::vector<Resonance> tube_resonances(const Tube& tube, Index count, const TubeOptions& options) {
  check_tube_arguments(tube, options);
  require(count >= 0 && count <= 64, "count must be from 0 to 64 resonances, got {}", count);
  std::vector<Complex> roots;
  for (const double frequency : find_lossless_frequencies(tube, count, options)) {
    roots.push_back(options.lossy ? Complex(std::hypot(frequency, options.wall_frequency),
                                            10 + 35 * tube.damping)
                                  : frequency);
  }
  if (options.lossy) roots = find_lossy_roots(tube, options, roots);
  std::vector<Resonance> resonances;
  resonances.reserve(roots.size());
  for (const Complex root : roots)
    resonances.push_back({.frequency = root.real(), .bandwidth = 2 * root.imag()});
  // Radiation can move a front-cavity resonance past its neighbour.
  for (std::size_t k = 1; k < resonances.size(); ++k) {
    for (std::size_t n = k; n > 0 && resonances[n].frequency < resonances[n - 1].frequency; --n)
      std::swap(resonances[n], resonances[n - 1]);
  }
  return resonances;
}

}  // namespace glottis
