// The results of Li et al., "Modeling and estimation of vocal tract and glottal
// source parameters using ARMAX-LF model", reproduced.
//
//   armax_lf                              Tables 4, 5 and 7, on its synthetic syllables
//   armax_lf DIRECTORY                    Table 6, on audio/NAME with its true flow/NAME; and the
//                                         antiformants beside the dips of transfer/NAME.csv (hz,
//                                         db)
//   armax_lf SOUND START END FIGURE.svg   Figure 8, on a segment of a nasal

#include <print>

#include <chrono>
#include <string>
#include <vector>

#include "generators/armax_lf_syllables.hpp"
#include "glottis/armax/dyprog.hpp"
#include "glottis/armax/solver.hpp"
#include "glottis/armax/source.hpp"
#include "glottis/io/read_sound.hpp"
#include "io/file_matcher.hpp"
#include "io/table_reader.hpp"
#include "plot/chart.hpp"

namespace {

using namespace glottis;

struct Estimator {
  const char* name;
  SourceMethod method;
};

constexpr std::array<Estimator, 5> kEstimators{
    {{.name = "ARX-LF, iteration", .method = SourceMethod::kArxLf},
     {.name = "ARMAX-LF, iteration", .method = SourceMethod::kArmaxLf},
     {.name = "GSD-DNN", .method = SourceMethod::kGsdDnn},
     {.name = "SW-DNN", .method = SourceMethod::kSwDnn},
     {.name = "glottis default", .method = SourceMethod::kDefault}}};

bool is_iterative(const Estimator& estimator) {
  return estimator.method == SourceMethod::kArxLf || estimator.method == SourceMethod::kArmaxLf;
}

// The cycles within `max_distance` of `time`. The iterative methods are slow, so they get the GCIs
// of only three cycles.
std::vector<SourceCycle> analyse_cycles_near(const Signal& sound, const Estimator& estimator,
                                             double time, double max_distance) {
  SourceOptions options;
  options.method = estimator.method;
  if (is_iterative(estimator)) {
    std::vector<double> gci_times =
        find_closures(sound, {.method = ClosureMethod::kSedreams, .model = {}});
    std::erase_if(gci_times,
                  [&](double gci_time) { return std::abs(gci_time - time) > 3 * max_distance; });
    options.closures = {.times = gci_times};
  }
  std::vector<SourceCycle> cycles = analyse_source(sound, options).cycles;
  std::erase_if(
      cycles, [&](const SourceCycle& cycle) { return std::abs(cycle.time - time) > max_distance; });
  return cycles;
}

// Tp, Te, Ta, Ee, F1, F2, F3, A1 and A2.
using Parameters = std::array<double, 9>;

void print_row(const std::string& name, const Parameters& values, const std::string& note = "") {
  std::print("{:<24}", name);
  for (const double value : values)
    std::print("{:>7}", is_present(value) ? std::format("{:.2f}", value) : "-");
  std::print("  {}\n", note);
}

// The average error rate of Li et al. (Eq. 21), over the values that an estimator reports.
class ErrorAccumulator {
 public:
  void add(const Parameters& actual, const Parameters& expected) {
    for (std::size_t k = 0; k < actual.size(); ++k) {
      errors_[k].add(100 * std::abs(actual[k] / expected[k] - 1));
      if (is_present(expected[k])) missing_.add(is_present(actual[k]) ? 0 : 100);
    }
  }

  void print(const std::string& name, bool with_missing = true) const {
    Parameters means{};
    std::ranges::transform(errors_, means.begin(), &Mean::value);
    print_row(name, means, with_missing ? std::format("{:.0f}% absent", missing_.value()) : "");
  }

 private:
  std::array<Mean, 9> errors_;
  Mean missing_;
};

// By dataset, then vowels and consonants, then estimator; absent where the paper has none.
Parameters get_published_errors(int dataset, bool consonants, std::size_t estimator) {
  constexpr double kNone = kAbsent;
  constexpr std::array<Parameters, 12> kRows{
      {{8.78, 8.24, 126.73, 24.37, 3.34, 1.81, 2.21, kNone, kNone},
       {15.44, 15.72, 93.57, 23.10, 4.01, 0.83, 0.55, kNone, kNone},
       {1.31, 1.21, 12.33, 0.73, 1.01, 0.41, 0.37, kNone, kNone},
       {1.44, 1.05, 12.44, 0.71, 1.04, 0.39, 0.39, kNone, kNone},
       {4.13, 3.59, 23.27, 0.03, 2.14, 0.76, 0.59, kNone, kNone},
       {3.96, 2.83, 21.28, 0.03, 2.25, 0.71, 0.55, kNone, kNone},
       {13.83, 13.27, 167.97, 26.64, 6.48, 3.27, 3.96, kNone, kNone},
       {14.02, 14.54, 166.73, 25.48, 6.26, 1.36, 1.29, 6.90, 3.41},
       {1.01, 0.94, 8.88, 0.46, 1.02, 0.79, 0.66, 2.60, 4.04},
       {1.70, 1.38, 13.26, 0.91, 1.24, 0.96, 0.62, 3.29, 4.68},
       {5.11, 4.62, 23.31, 0.03, 3.32, 1.98, 0.99, 5.86, 5.06},
       {4.99, 3.41, 21.92, 0.03, 3.48, 1.97, 0.98, 5.87, 4.50}}};
  return kRows[(consonants ? 6 : 0) + estimator + (dataset == 2 ? 2 : 0)];
}

// Dataset 1 has one shape, and dataset 2 a random one for each sound. None is in any network's
// training set.
void print_synthetic_table(int dataset, bool consonants) {
  std::array<ErrorAccumulator, kEstimators.size()> errors;
  ErrorAccumulator constant_baseline;
  Random random(2024, consonants ? 1 : 0);
  for (Index index = 0; index < (dataset == 1 ? 45 : 450); ++index) {
    const ArmaxLfSyllable& syllable =
        get_armax_lf_syllables()[consonants ? 5 + index % 2 : (index + index / 45) % 5];
    const LfShape shape =
        dataset == 1 ? LfShape{.tp = 0.45, .te = 0.6, .ta = 0.05} : sample_armax_lf_shape(random);
    const Signal sound =
        synthesise_syllable(syllable, shape, get_armax_lf_pitch(index), 0.25).sound;
    std::vector<Resonance> zeros = syllable.antiformants;
    zeros.resize(2);
    const auto& poles = syllable.formants;
    const Parameters expected{
        shape.tp,           shape.te,           shape.ta,           1,
        poles[0].frequency, poles[1].frequency, poles[2].frequency, zeros[0].frequency,
        zeros[1].frequency};
    constant_baseline.add({0.37, 0.52, 0.049, 1, kAbsent, kAbsent, kAbsent, kAbsent, kAbsent},
                          expected);
    for (std::size_t k = dataset == 1 ? 0 : 2; k < kEstimators.size(); ++k) {
      std::vector<SourceCycle> cycles =
          analyse_cycles_near(sound, kEstimators[k], 0.125, 0.5 / get_armax_lf_pitch(index));
      cycles.resize(1);
      const SourceCycle& cycle = cycles[0];
      errors[k].add({cycle.tp, cycle.te, cycle.ta, cycle.ee, cycle.formants[0].frequency,
                     cycle.formants[1].frequency, cycle.formants[2].frequency,
                     cycle.antiformants[0].frequency, cycle.antiformants[1].frequency},
                    expected);
    }
  }
  std::print("\n{:<24}     Tp     Te     Ta     Ee     F1     F2     F3     A1     A2\n",
             std::format("Dataset {}, {}", dataset, consonants ? "consonants" : "vowels"));
  for (std::size_t k = dataset == 1 ? 0 : 2; k < kEstimators.size(); ++k) {
    errors[k].print(kEstimators[k].name);
    if (k < 4) print_row("  the paper", get_published_errors(dataset, consonants, k));
  }
  if (dataset == 2) constant_baseline.print("a constant guess", false);
}

void print_timing_table() {
  const Signal sound = synthesise_syllable(get_armax_lf_syllables()[0],
                                           {.tp = 0.45, .te = 0.6, .ta = 0.05}, 71 / 0.58, 0.58)
                           .sound;
  std::print("\nTable 7: seconds for 71 periods (the paper: 146.77 for ARX-LF, 2.33 for SW-DNN)\n");
  for (const Estimator& estimator : kEstimators) {
    const auto start = std::chrono::steady_clock::now();
    analyse_cycles_near(sound, estimator, 0, 1);
    std::print("{:<24}{:7.3f}\n", estimator.name,
               std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
}

// The residual power of `expected`, as a fraction, after subtracting `actual` at its optimal gain
// and delay (up to 2.5 ms); and that delay.
std::pair<double, Index> compute_residual_power(const Eigen::ArrayXd& expected,
                                                const Eigen::ArrayXd& actual) {
  constexpr Index kMaxDelay = 40;
  const Index size = expected.size() - 2 * kMaxDelay;
  std::pair<double, Index> best{1, 0};
  for (Index delay = -kMaxDelay; delay <= kMaxDelay; ++delay) {
    const double normalised_correlation =
        correlation(expected.segment(kMaxDelay, size), actual.segment(kMaxDelay + delay, size));
    best = std::min(best, {1 - square(std::max(normalised_correlation, 0.0)), delay});
  }
  return best;
}

// MSE1 and MSE2 of one cycle's stationary model, over the four periods around it.
std::array<double, 2> compute_flow_errors(const Signal& sound, const Signal& flow,
                                          const SourceCycle& cycle, ArmaxOrders orders) {
  const double period = kRate16k / cycle.f0;
  const Index size = std::lround(4 * period) + 80;
  const Index first = std::lround(cycle.time * kRate16k) - size / 2;
  require(first > 0 && first + size < std::min(sound.size(), flow.size()),
          "the recording is too short: samples {} to {} are needed, and it has {}", first,
          first + size, std::min(sound.size(), flow.size()));
  const auto make_source = [&](Index lead) {
    return make_pulse_train(cycle.shape(), period,
                            cycle.time * kRate16k - static_cast<double>(first - lead), size + lead);
  };
  const Eigen::ArrayXd derivative =
      (flow.samples.segment(first, size) - flow.samples.segment(first - 1, size)).cast<double>();
  const Eigen::ArrayXd speech = sound.samples.segment(first, size).cast<double>();
  constexpr Index kWarmUpSamples = 1000;
  const ArmaxModel tract = fit_armax(speech, make_source(0), orders);
  const Eigen::ArrayXd source = make_source(kWarmUpSamples);
  Eigen::ArrayXd modelled = Eigen::ArrayXd::Zero(source.size());
  for (Index n = orders.poles; n < modelled.size(); ++n) {
    modelled[n] =
        (tract.b.reverse() * source.segment(n - orders.zeros, orders.zeros + 1)).sum() -
        (tract.a.tail(orders.poles).reverse() * modelled.segment(n - orders.poles, orders.poles))
            .sum();
  }
  return {100 * compute_residual_power(derivative, make_source(0)).first,
          100 * compute_residual_power(speech, modelled.tail(size)).first};
}

void print_flow_table(const std::filesystem::path& directory) {
  const std::vector<Input> sounds = find_sounds(std::array{(directory / "audio").string()});
  const FileMatcher flows(find_sounds(std::array{(directory / "flow").string()}));
  std::print(
      "Table 6: percent of the power, at the middle of every fifth recording\n"
      "(the paper, on OPENGLOT and in its own units: DyProg 5.86 and 4.07, SW-DNN 8.80 and 5.58)\n"
      "{:<24}   MSE1   MSE2  with LF values\n",
      "");
  for (const Estimator& estimator : kEstimators) {
    std::array<Mean, 3> means;
    for (std::size_t n = 0; n < sounds.size(); n += 5) {
      const std::vector<std::string> flow =
          flows.match_name(std::filesystem::path(sounds[n].path).stem()).paths;
      require(flow.size() == 1, "{}: expected one sound of the same name in flow/, got {}",
              sounds[n].path, flow.size());
      const Signal sound = resample(read_sound(sounds[n].path), kRate16k);
      const std::vector<SourceCycle> cycles =
          analyse_cycles_near(sound, estimator, sound.duration() / 2, 0.007);
      const bool fitted = !cycles.empty() && is_present(cycles[0].te);
      means[2].add(fitted ? 100 : 0);
      if (!fitted) continue;
      const auto errors = compute_flow_errors(
          sound, resample(read_sound(flow[0]), kRate16k), cycles[0],
          {.poles = 14, .zeros = estimator.method == SourceMethod::kArxLf ? 0 : 8});
      means[0].add(errors[0]);
      means[1].add(errors[1]);
    }
    std::print("{:<24}{:7.1f}{:7.1f}{:7.0f}%\n", estimator.name, means[0].value(), means[1].value(),
               means[2].value());
  }
}

// The minima from 300 to 4000 Hz that are 6 dB under the highest point within 400 Hz on each side.
std::vector<double> find_transfer_dips(const std::filesystem::path& path) {
  const Table table(path, {"hz", "db"});
  std::vector<double> dips;
  for (Index n = 1; n + 1 < table.rows(); ++n) {
    const double hz = table.number(n, "hz");
    const double db = table.number(n, "db");
    if (hz < 300 || hz > 4000 || db >= table.number(n - 1, "db") || db > table.number(n + 1, "db"))
      continue;
    const auto rises_by_6_db = [&](Index step) {
      for (Index k = n; k >= 0 && k < table.rows() && std::abs(table.number(k, "hz") - hz) < 400;
           k += step) {
        if (table.number(k, "db") > db + 6) return true;
      }
      return false;
    };
    if (rises_by_6_db(-1) && rises_by_6_db(1)) dips.push_back(hz);
  }
  return dips;
}

void print_antiformant_table(const std::filesystem::path& directory) {
  std::vector<double> errors;
  Mean detection_percent;
  std::print("\nAntiformants of the default method, and the transfer function's dips, in Hz\n");
  for (const Input& input : find_sounds(std::array{(directory / "audio").string()})) {
    const std::string name = std::filesystem::path(input.path).stem();
    if (!exists(directory / "transfer" / (name + ".csv"))) continue;
    const std::vector<double> dips = find_transfer_dips(directory / "transfer" / (name + ".csv"));
    std::vector<double> actual;
    for (const SourceCycle& cycle : analyse_source(read_sound(input.path)).cycles) {
      const double first = cycle.antiformants[0].frequency;
      detection_percent.add(first < 4000 ? 100 : 0);
      if (!(first < 4000) || dips.empty()) continue;
      actual.push_back(first);
      errors.push_back(std::abs(first - *std::ranges::min_element(dips, {}, [&](double dip) {
                                  return std::abs(dip - first);
                                })));
    }
    std::print("{:<24} A1 {:>5}   dips", name,
               actual.empty() ? "-" : std::format("{:.0f}", median(actual)));
    for (const double dip : dips) std::print(" {:.0f}", dip);
    std::print("\n");
  }
  std::print("A1 is under 4 kHz in {:.0f}% of cycles, a median of {:.0f} Hz from the nearest dip\n",
             detection_percent.value(), median(errors));
}

void write_figure_8(const char* path, TimeRange range, const char* output) {
  const Signal sound = read_sound(path);
  std::vector<Chart> charts;
  for (const Estimator& estimator : {kEstimators[0], kEstimators[3], kEstimators[4]}) {
    Chart chart{
        .title = estimator.name, .x_label = "Time (s)", .y_label = "Frequency (Hz)", .series = {}};
    for (const char* name : {"F1", "F2", "F3", "A1", "A2"})
      chart.series.push_back({.name = name, .points = {}, .dots = true});
    for (const SourceCycle& cycle : analyse_cycles_near(
             sound, estimator, (range.start + range.end) / 2, (range.end - range.start) / 2)) {
      for (std::size_t k = 0; k < 5; ++k) {
        chart.series[k].points.push_back(
            {cycle.time, (k < 3 ? cycle.formants[k] : cycle.antiformants[k - 3]).frequency});
      }
    }
    charts.push_back(std::move(chart));
  }
  write_file(output, to_svg(charts), OverwritePolicy::kKeep);
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc == 1) {
    std::print("Tables 4 and 5: mean error in percent\n");
    for (const int dataset : {1, 2}) {
      for (const bool consonants : {false, true}) print_synthetic_table(dataset, consonants);
    }
    print_timing_table();
  } else if (argc == 2) {
    print_flow_table(argv[1]);
    if (is_directory(std::filesystem::path(argv[1]) / "transfer")) print_antiformant_table(argv[1]);
  } else {
    require(argc == 5,
            "expected no arguments, DIRECTORY, or SOUND START END FIGURE.svg; got {} arguments",
            argc - 1);
    write_figure_8(argv[1], {.start = std::stod(argv[2]), .end = std::stod(argv[3])}, argv[4]);
  }
} catch (const std::exception& error) {
  static_cast<void>(std::fprintf(stderr, "armax_lf: %s\n", error.what()));
  return 1;
}
