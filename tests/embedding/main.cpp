// Prints "name value" lines for each analysis that passes Eigen objects across the library's
// boundary. Eigen comes first, as it may in a user's program.

#include <Eigen/Core>
#include <cstdio>
#include <exception>
#include <glottis/armax/solver.hpp>
#include <glottis/armax/source.hpp>
#include <glottis/armax/voice_report.hpp>
#include <glottis/bayes/fit.hpp>
#include <glottis/control/invert.hpp>
#include <glottis/io/read_sound.hpp>
#include <glottis/synth/vowel_script.hpp>
#include <print>

namespace {

void print_value(const char* name, double value) { std::println("{} {:.9g}", name, value); }

/// Recovers a[1] = -1.2 from the output of a known two-pole filter.
double fit_known_filter() {
  const Eigen::ArrayXd input = Eigen::ArrayXd::Random(400);
  Eigen::ArrayXd output = input;
  for (Eigen::Index n = 2; n < output.size(); ++n)
    output[n] += 1.2 * output[n - 1] - 0.8 * output[n - 2];
  return glottis::fit_armax(output, input, {.poles = 2, .zeros = 0}).a[1];
}

/// The operands are large enough for Eigen to allocate the product's buffers on the heap.
double multiply_large_matrices() {
  const Eigen::MatrixXd ones = Eigen::MatrixXd::Ones(400, 400);
  return (ones * ones).eval().mean();
}

}  // namespace

int main() try {
  const glottis::Signal sound = glottis::read_sound("vowel.wav");
  print_value("source_rd", glottis::analyse_source(sound).cycles.at(10).rd);
  print_value("voice_hnr", glottis::report_voice(sound).hnr);
  print_value("fit_f1", glottis::fit_formants(sound).formants.at(0).frequency.value);
  print_value("invert_f2", glottis::invert(sound).at(30).formants[1]);
  const auto script =
      glottis::make_vowel_script({.formants = {600, 1400, 2500, 3500}, .f0 = {125}});
  const glottis::Signal vowel = glottis::synthesise(script).sound;
  print_value("synthesis_crest", vowel.samples.abs().maxCoeff() / vowel.samples.abs().mean());
  print_value("armax_a1", fit_known_filter());
  print_value("product_mean", multiply_large_matrices());
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
