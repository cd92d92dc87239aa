// Table 1 of Lammert and Narayanan (2013), "On instantaneous vocal tract length estimation from
// formant frequencies", reproduced; and the bias from the effects that its simulation omits.

#include <print>

#include <chrono>

#include "generators/cosine_tubes.hpp"
#include "generators/random_tract.hpp"
#include "glottis/length/linear.hpp"

namespace {

using namespace glottis;

void print_table_1() {
  Random random(2013);
  const std::array datasets{sample_cosine_tubes(20000, 6, random),
                            sample_cosine_tubes(20000, 7, random)};
  const auto print_row = [&](const char* name, double published, auto make_estimator) {
    std::print("{:<24}{:>10.3f}", name, published);
    for (const std::span tracts : {std::span(datasets[0]), std::span(datasets[1])})
      std::print("{:>14.3f}",
                 compute_rms_error(make_estimator(tracts.first(10000)), tracts.last(10000)));
    std::print("\n");
  };
  const auto use_fixed = [](LinearLength estimator) { return [=](auto) { return estimator; }; };
  std::print("Table 1: RMSE in cm\n{:<24}{:>10}{:>14}{:>14}\n", "", "the paper", "six cosines",
             "seven cosines");
  print_row("F4 alone", 0.672, use_fixed(kF4Alone));
  print_row("Mean of F3 and F4", 0.874, use_fixed(kMeanOfF3AndF4));
  print_row("Dispersion", 0.942, use_fixed(kDispersion));
  print_row("Regression, fitted", 0.450, [](auto tracts) { return fit_linear_length(tracts); });
  print_row("Regression, published", 0.450, use_fixed(kRegressionOnTubes));
  std::print(
      "\nTo first order, Fn moves only with cosine 2n-1 of the area. The paper's tubes have no\n"
      "seventh, so their F4 is steadier than any speaker's.\n");
}

// Adds the parts of a real tract one at a time.
void print_bias_table() {
  constexpr std::array kSteps{"Vowel shapes, lossless", "+ walls and radiating lips",
                              "+ piriform fossae", "+ crowding at narrowings"};
  std::print("\nMean error of the published regression, in cm\n{:<28}{:>8}{:>8}\n", "", "17 cm",
             "12 cm");
  for (std::size_t step = 0; step < kSteps.size(); ++step) {
    std::print("{:<28}", kSteps[step]);
    for (const double size : {1.0, 12.0 / 17}) {
      Random random(1);
      double sum = 0;
      for (int n = 0; n < 2000; ++n) {
        const Anatomy anatomy = sample_anatomy(size, random);
        Tube tube = sample_vowel_tract(anatomy, random);
        if (step < 2) tube.branches.clear();
        FourFormants formants{};
        std::ranges::transform(tube_resonances(tube, 4,
                                               {.lossy = step > 0,
                                                .wall_frequency = anatomy.walls.wall_frequency,
                                                .crowding = step > 2 ? anatomy.walls.crowding : 0}),
                               formants.begin(), &Resonance::frequency);
        sum += kRegressionOnTubes(formants) - tube.length();
      }
      std::print("{:>+8.2f}", sum / 2000);
    }
    std::print("\n");
  }
}

void print_throughput() {
  Random random(1);
  const auto start = std::chrono::steady_clock::now();
  for (int n = 0; n < 10000; ++n) tube_resonances(tube_of(sample_shape(random)));
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  std::print("\n{:.0f} lossy tubes a second, with 40 sections and four resonances\n",
             10000 / elapsed.count());
}

}  // namespace

int main() try {
  print_table_1();
  print_bias_table();
  print_throughput();
} catch (const std::exception& error) {
  static_cast<void>(std::fprintf(stderr, "vocal_tract_length: %s\n", error.what()));
  return 1;
}
