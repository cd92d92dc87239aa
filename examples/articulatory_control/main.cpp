// Figures 6 to 8 of Howard and Birkholz (2018), "Using state feedback to control an articulatory
// synthesizer", and the errors that it does not report.
//
//   articulatory_control [DIRECTORY]    also writes figure6.svg, figure7.svg and figure8.svg there

#include <print>
#include <utility>

#include "control/gammatone.hpp"
#include "control/shape_chart.hpp"
#include "generators/random_tract.hpp"
#include "glottis/control/babble.hpp"
#include "glottis/control/plots.hpp"
#include "glottis/core/statistics.hpp"
#include "glottis/nn/streaming_inference.hpp"
#include "glottis/platform/output_file.hpp"

namespace {

using namespace glottis;

Signal synthesise_plan(const MotorPlan& plan) {
  AreaPlant plant;
  return perform(plant, plan);
}

std::vector<ShapeFrame> make_shape_frames(const MotorPlan& plan) {
  std::vector<ShapeFrame> frames(plan.positions.size());
  for (std::size_t n = 0; n < frames.size(); ++n) {
    frames[n].time = static_cast<double>(n) * kMotorStep;
    frames[n].shape = AreaPlant::compute_shape(plan.positions[n]);
  }
  return frames;
}

void add_shape_charts(const std::string& title, const std::vector<ShapeFrame>& frames,
                      std::vector<Chart>& charts) {
  for (const Index first : {kPositions, kAreas})
    charts.push_back(make_shape_chart(title, frames, first, std::mem_fn(&ShapeFrame::shape)));
}

void add_filter_bank_chart(const std::string& title, const Signal& sound,
                           std::vector<Chart>& charts) {
  const Eigen::ArrayXXf levels = extract_features<GammatoneFeatures>(sound).rowwise().reverse();
  const Backdrop backdrop{.x_range = {0, sound.duration()},
                          .y_range = {0.5, 16.5},
                          .pixels = (128 - 60 * levels).max(0).min(255).cast<std::uint8_t>()};
  charts.push_back({.title = title,
                    .x_label = "Time (s)",
                    .y_label = "Channel, 100 to 3000 Hz",
                    .series = {},
                    .backdrop = backdrop});
}

void write_figures(const std::filesystem::path& directory) {
  Random random(6);
  std::array<std::vector<Chart>, 3> charts;
  const MotorPlan babble = draw_babble({}, random);
  add_shape_charts("Babble", make_shape_frames(babble), charts[0]);
  add_filter_bank_chart("Its filter bank output", synthesise_plan(babble), charts[0]);

  for (const std::size_t figure : {1, 2}) {
    MotorPlan plan;
    const auto vowels =
        figure == 1 ? std::vector{"a", "e", "i", "o", "u"} : std::vector{"a", "i", "u", "ø"};
    for (const char* vowel : vowels)
      plan.add(AreaPlant::position_of(vowel_shape(vowel)), random.uniform(110, 130),
               figure == 1 ? 0.2 : 0.02, 0.3);
    const Signal sound = synthesise_plan(plan);
    const std::vector<ShapeFrame> estimates = invert(sound, {.method = InverseMethod::kPaper});
    add_shape_charts("Spoken", make_shape_frames(plan), charts[figure]);
    add_shape_charts("From the inverse model", estimates, charts[figure]);
    if (figure == 2) continue;
    add_filter_bank_chart("Spoken", sound, charts[figure]);
    add_filter_bank_chart("Resynthesised", speak_shapes(estimates), charts[figure]);
  }
  for (std::size_t k = 0; k < charts.size(); ++k)
    write_file(directory / std::format("figure{}.svg", k + 6), to_svg(charts[k]),
               OverwritePolicy::kKeep);
}

void print_inverse_errors(const char* name, const MotorPlan& plan) {
  const AreaPlant plant;
  const Signal sound = synthesise_plan(plan);
  std::print("{:<30}", name);
  for (const InverseMethod method : {InverseMethod::kPaper, InverseMethod::kDefault}) {
    const std::vector<ShapeFrame> estimates = invert(sound, {.method = method});
    std::array<Mean, 4> errors;
    for (std::size_t n = 10; n + 10 < estimates.size(); ++n) {
      const Eigen::Array3d error =
          100 * (estimates[n].formants / plant.formants(plan.positions[n]) - 1).abs();
      const TractShape log_error = (estimates[n].shape.log() - plan.positions[n]).abs();
      errors[0].add(error[0]);
      errors[1].add(error[1]);
      errors[2].add(100 * log_error.segment<5>(kPositions).mean());
      errors[3].add(100 * log_error.segment<5>(kAreas).mean());
    }
    for (const Mean& error : errors) std::print("{:>7.1f}", error.value());
    std::print("   ");
  }
  std::print("\n");
}

void print_inverse_table() {
  std::print("Mean error in percent{0:>37}{1:>31}\n{2:<30}{3}   {3}\n", "the paper's inverse",
             "the default", "", "     F1     F2 places  areas");
  Random random(2018, 1U << 30U);
  print_inverse_errors("New sequences, 110-130 Hz", draw_babble({.duration = 30}, random));
  print_inverse_errors("New sequences, 85-180 Hz",
                       draw_babble({.duration = 30, .lowest_f0 = 85, .highest_f0 = 180}, random));
  print_inverse_errors("Unheard pitches, 180-220 Hz",
                       draw_babble({.duration = 30, .lowest_f0 = 180, .highest_f0 = 220}, random));
  print_inverse_errors("Unheard pitches, 70-85 Hz",
                       draw_babble({.duration = 30, .lowest_f0 = 70, .highest_f0 = 85}, random));
  MotorPlan unseen_shapes;
  for (int n = 0; n < 100; ++n)
    unseen_shapes.add(AreaPlant::position_of(sample_shape(random)), random.uniform(110, 130), 0.2,
                      0.1);
  print_inverse_errors("Unheard shapes, 110-130 Hz", unseen_shapes);
}

void print_control_table() {
  std::print(
      "\nMiss of F1 and F2 in percent, over the second half of [a], [i] and [u]\n"
      "        open loop   both senses   hearing alone   feeling alone\n");
  for (const DisturbanceType disturb :
       {DisturbanceType::kPush, DisturbanceType::kBlock, DisturbanceType::kShift}) {
    const auto compute_error_percent = [&](double weight, std::optional<double> gain) {
      Experiment experiment;
      experiment.disturb = disturb;
      experiment.feedback.auditory_weight = weight;
      experiment.gain = gain;
      return 100 * compute_steady_state_error(run_experiment(experiment));
    };
    std::print("{:<6}{:>11.1f}{:>14.1f}{:>16.1f}{:>16.1f}\n",
               kDisturbanceNames[std::to_underlying(disturb)], compute_error_percent(0.5, 0),
               compute_error_percent(0.5, {}), compute_error_percent(1, {}),
               compute_error_percent(0, {}));
  }
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc > 1) write_figures(argv[1]);
  print_inverse_table();
  print_control_table();
} catch (const std::exception& error) {
  static_cast<void>(std::fprintf(stderr, "articulatory_control: %s\n", error.what()));
  return 1;
}
