// The cases of Van Soom and de Boer (2019), "A new approach to the formant measuring problem", and
// the coverage of the credible intervals.
//
//   bayesian_formants [bdl_a0001]
//
// Given CMU ARCTIC's recording of that name, at 16 kHz, it also fits the paper's own vowel.

#include <print>

#include <array>
#include <vector>

#include "generators/trial_signals.hpp"
#include "glottis/bayes/fit.hpp"
#include "glottis/core/statistics.hpp"
#include "glottis/io/read_sound.hpp"

namespace {

using namespace glottis;

constexpr double kHertzPerDecay = 36.65;  // The bandwidth of a decay of 1 dB/ms.
constexpr std::array<Resonance, 3> kPublishedVowel{
    {{.frequency = 658, .bandwidth = 2.0 * kHertzPerDecay},
     {.frequency = 1463, .bandwidth = 2.9 * kHertzPerDecay},
     {.frequency = 2660, .bandwidth = 3.0 * kHertzPerDecay}}};

void print_formants(const char* name, const std::vector<FormantPosterior>& formants) {
  std::print("{:<30}", name);
  for (const auto& [frequency, bandwidth, amplitude] :
       std::span(formants).first(std::min<std::size_t>(formants.size(), 3))) {
    std::print("  {:4.0f} ± {:2.0f} at -{:.1f} ± {:.1f}", frequency.value, 2 * frequency.sd,
               bandwidth.value / kHertzPerDecay, 2 * bandwidth.sd / kHertzPerDecay);
  }
  std::print("\n");
}

void print_cases(const char* recording) {
  std::print("F1 to F3 in Hz, and their decay in dB/ms, at two standard deviations\n");
  std::print("{:<30}   658 ±  2 at -2.0 ± 0.1  1463 ± 10 at -2.9 ± 0.5  2660 ± 10 at -3.0 ± 0.7\n",
             "the paper, P = 6 and Q = 3");
  Random random(1);
  print_formants("its values, drawn from Eq. 2",
                 fit_period_model(sample_model_periods(kPublishedVowel, 6, 0.05, random), 16000,
                                  kPublishedVowel, 6)
                     .formants);
  if (recording == nullptr) return;
  const Signal sound = read_sound(recording);
  FitOptions options;
  options.stretch = {.start = 2.8468, .end = 2.8976};
  const FormantFit selected = fit_formants(sound, options);
  options.formants = 3;
  options.trend_terms = 6;
  const FormantFit fixed = fit_formants(sound, options);
  if (!fixed.problem.empty()) throw Error(std::string(recording) + ": " + fixed.problem);
  print_formants("its vowel, plain posterior", fixed.model.formants);
  print_formants("  allowing for the source", fixed.formants);
  print_formants(std::format("  at P = {} and Q = {}, chosen", selected.model.trend_terms,
                             selected.formants.size())
                     .c_str(),
                 selected.formants);
  std::print(
      "\nLog evidence at Q = 3, against P = 6 (the paper's peaks at P = 4, with growing "
      "sinusoids)\n");
  for (options.trend_terms = 3; options.trend_terms <= 10; ++*options.trend_terms) {
    const FormantFit fit = fit_formants(sound, options);
    std::print("  P = {:2}  {}\n", *options.trend_terms,
               fit.problem.empty()
                   ? std::format("{:.1f}", fit.model.log_evidence - fixed.model.log_evidence)
                   : fit.problem);
  }
}

class CoverageAccumulator {
 public:
  void add(std::vector<FormantPosterior> posteriors, std::span<const Resonance> truth) {
    posteriors.resize(3);
    for (std::size_t k = 0; k < 3; ++k) {
      const auto compute_coverage_percent = [](Estimate estimate, double expected) {
        return std::abs(estimate.value - expected) <= 1.96 * estimate.sd ? 100 : 0;
      };
      detection_[k].add(is_present(posteriors[k].frequency.value) ? 100 : 0);
      if (!is_present(posteriors[k].frequency.value)) continue;
      frequency_[k].add(compute_coverage_percent(posteriors[k].frequency, truth[k].frequency));
      bandwidth_[k].add(compute_coverage_percent(posteriors[k].bandwidth, truth[k].bandwidth));
      relative_sds_[k].push_back(100 * posteriors[k].frequency.sd / truth[k].frequency);
      errors_[k].push_back(std::abs(posteriors[k].frequency.value - truth[k].frequency));
    }
  }

  void print(const char* name) const {
    std::print("{:<28}", name);
    for (const auto* means : {&frequency_, &bandwidth_, &detection_}) {
      std::print("  {:3.0f} {:3.0f} {:3.0f}  ", (*means)[0].value(), (*means)[1].value(),
                 (*means)[2].value());
    }
    for (const auto* values : {&relative_sds_, &errors_}) {
      std::print("  {:4.1f} {:4.1f} {:4.1f}", median((*values)[0]), median((*values)[1]),
                 median((*values)[2]));
    }
    std::print("\n");
  }

 private:
  std::array<Mean, 3> frequency_;
  std::array<Mean, 3> bandwidth_;
  std::array<Mean, 3> detection_;
  std::array<std::vector<double>, 3> relative_sds_;
  std::array<std::vector<double>, 3> errors_;
};

void print_coverage() {
  std::print(
      "\nHow often 95% intervals hold, for F1 to F3\n{:<28}  frequency, %   bandwidth, %   given, "
      "%       median sd, %    error, Hz\n",
      "");
  Random random(2019);
  CoverageAccumulator matched;
  for (int trial = 0; trial < 2000; ++trial) {
    const auto periods =
        sample_model_periods(kPublishedVowel, 6, random.log_uniform(0.01, 0.1), random);
    matched.add(fit_period_model(periods, 16000, kPublishedVowel, 6).formants, kPublishedVowel);
  }
  matched.print("Eq. 2, plain posterior");
  CoverageAccumulator plain;
  CoverageAccumulator widened;
  for (int trial = 0; trial < 300; ++trial) {
    const TrialVowel vowel = sample_lf_vowel(random);
    const FormantFit fit = fit_formants(vowel.sound);
    plain.add(fit.model.formants, vowel.formants);
    widened.add(fit.formants, vowel.formants);
  }
  plain.print("LF vowels, plain posterior");
  widened.print("LF vowels, default");
}

}  // namespace

int main(int argc, char** argv) try {
  require(argc <= 2, "expected at most one argument, the recording bdl_a0001; got {}", argc - 1);
  print_cases(argc > 1 ? argv[1] : nullptr);
  print_coverage();
} catch (const std::exception& error) {
  static_cast<void>(std::fprintf(stderr, "bayesian_formants: %s\n", error.what()));
  return 1;
}
