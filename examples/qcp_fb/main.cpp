// The tables of Gowda et al. (2021), "Formant tracking using quasi-closed
// phase forward-backward linear prediction analysis and deep neural networks", reproduced.
//
//   qcp_fb [DIRECTORY]
//
// With no argument it uses synthetic speech. DIRECTORY holds recordings and a formants.csv with the
// columns file, time, f1, f2 and f3, and perhaps group and class.

#include <print>

#include <array>
#include <map>
#include <string>
#include <vector>

#include "generators/labelled_speech.hpp"
#include "glottis/formants/formants.hpp"
#include "glottis/formants/qcp_fb_frames.hpp"
#include "glottis/io/read_sound.hpp"
#include "io/labelled_set.hpp"

namespace {

using namespace glottis;

struct Utterance {
  Signal sound;
  std::vector<FormantLabel> labels;
};

// Gowda et al. score only vowels, diphthongs and semivowels.
std::vector<Utterance> generate_synthetic_set(const SpeechSampler& sampler) {
  const std::map<PhoneClass, std::string> classes{{PhoneClass::kVowel, "vowel"},
                                                  {PhoneClass::kDiphthong, "diphthong"},
                                                  {PhoneClass::kSemivowel, "semivowel"}};
  std::vector<Utterance> set;
  for (std::uint64_t index = 0; set.size() < 96; ++index) {
    const LabelledSpeech speech = sampler.sample_clean(index, 300);
    if (speech.group == SpeakerGroup::kChildren) continue;
    Utterance& utterance = set.emplace_back(Utterance{.sound = speech.sound, .labels = {}});
    for (Index n = 0; n < std::ssize(speech.frames); ++n) {
      const auto& [phone, f0, formants] = speech.frames[n];
      if (!classes.contains(phone) || !is_present(f0)) continue;
      utterance.labels.push_back(
          {.time = FrameGrid{}.time(n),
           .formants = {formants[0].frequency, formants[1].frequency, formants[2].frequency},
           .group = speech.group == SpeakerGroup::kMen ? "men" : "women",
           .phone_class = classes.at(phone)});
    }
  }
  return set;
}

std::vector<Utterance> read_recorded_set(const char* directory) {
  std::vector<Utterance> set;
  for (LabelledRecording& recording : read_labelled_set(directory)) {
    set.push_back({.sound = resample(read_sound(recording.path), SpeechSampler::kRate),
                   .labels = std::move(recording.labels)});
  }
  return set;
}

// The detection rate (Eq. 11) and estimation error (Eq. 15) of Gowda et al. An absent formant
// counts as not detected, and is scored as the neutral vowel's.
class ScoreAccumulator {
 public:
  void add(const FormantLabel& label, const FormantFrame& frame) {
    for (Index k = 0; k < 3; ++k) {
      if (!is_present(label.formants[k])) continue;
      const double actual = frame.formants[k].frequency;
      const double error =
          std::abs((is_present(actual) ? actual : 550.0 * static_cast<double>(2 * k + 1)) -
                   label.formants[k]);
      count_[k] += 1;
      error_[k] += error;
      detected_[k] +=
          is_present(actual) && error < 300 && error < 0.3 * label.formants[k] ? 100 : 0;
    }
  }

  [[nodiscard]] Eigen::Array3d get_detection_rates() const { return detected_ / count_; }
  [[nodiscard]] Eigen::Array3d get_mean_errors() const { return error_ / count_; }

 private:
  Eigen::Array3d count_{0, 0, 0};
  Eigen::Array3d detected_{0, 0, 0};
  Eigen::Array3d error_{0, 0, 0};
};

// Keyed by "all", and by each group and class.
using Scores = std::map<std::string, ScoreAccumulator>;

Scores score_tracker(const std::vector<Utterance>& set, const FormantOptions& options) {
  Scores scores;
  for (const Utterance& utterance : set) {
    const std::vector<FormantFrame> frames = track_formants(utterance.sound, options);
    for (const FormantLabel& label : utterance.labels) {
      const double position = label.time * kFrameRate;
      const auto previous_index = static_cast<std::size_t>(position);
      FormantFrame frame;
      if (previous_index < frames.size()) {
        frame = FormantFrame::interpolate(frames[previous_index],
                                          frames[std::min(previous_index + 1, frames.size() - 1)],
                                          position - std::floor(position));
      }
      scores["all"].add(label, frame);
      if (!label.group.empty()) scores["group " + label.group].add(label, frame);
      if (!label.phone_class.empty()) scores["class " + label.phone_class].add(label, frame);
    }
  }
  return scores;
}

struct Tracker {
  std::string name;
  FormantOptions options;
};

std::vector<Tracker> list_trackers() {
  std::vector<Tracker> trackers;
  FormantOptions options;
  options.method = FormantMethod::kDp;
  for (std::size_t k = 0; k < kLpMethodNames.size(); ++k) {
    options.lp = static_cast<LpMethod>(k);
    trackers.push_back({.name = "dp " + std::string(kLpMethodNames[k]), .options = options});
  }
  options.method = FormantMethod::kPlpDnn;
  for (const bool rasta : {true, false}) {
    const std::string name = rasta ? "rasta-plp-dnn" : "plp-dnn";
    options.rasta = rasta;
    options.refine = false;
    trackers.push_back({.name = name, .options = options});
    options.refine = true;
    for (const LpMethod lp : {LpMethod::kLpFbcov, LpMethod::kQcpFbcov}) {
      options.lp = lp;
      trackers.push_back({.name = name + ' ' + std::string(kLpMethodNames[static_cast<int>(lp)]),
                          .options = options});
    }
  }
  trackers.push_back({.name = "glottis default", .options = {}});
  return trackers;
}

// Tables I to V of Gowda et al., on the VTR corpus: three detection rates, then three errors.
const std::map<std::pair<std::string, std::string>, std::array<double, 6>>& get_published_scores() {
  static const std::map<std::pair<std::string, std::string>, std::array<double, 6>> scores{
      {{"all", "dp lp-acor"}, {84.3, 72.3, 69.0, 92, 296, 325}},
      {{"all", "dp lp-cov"}, {86.0, 75.4, 71.3, 89, 292, 319}},
      {{"all", "dp lp-fbcov"}, {86.0, 75.4, 71.3, 89, 292, 319}},
      {{"all", "dp qcp-acor"}, {86.8, 75.5, 71.6, 87, 292, 317}},
      {{"all", "dp qcp-cov"}, {89.7, 86.1, 79.6, 73, 187, 228}},
      {{"all", "dp qcp-fbcov"}, {90.0, 82.1, 77.0, 73, 233, 258}},
      {{"all", "rasta-plp-dnn"}, {90.5, 91.6, 82.1, 74, 128, 184}},
      {{"all", "rasta-plp-dnn lp-fbcov"}, {92.3, 91.9, 87.0, 64, 127, 182}},
      {{"all", "rasta-plp-dnn qcp-fbcov"}, {93.3, 93.5, 89.9, 62, 113, 142}},
      {{"class vowel", "rasta-plp-dnn"}, {91.6, 93.3, 82.9, 70.0, 121.5, 176.5}},
      {{"class diphthong", "rasta-plp-dnn"}, {92.9, 92.6, 84.6, 71.5, 120.9, 175.2}},
      {{"class semivowel", "rasta-plp-dnn"}, {84.5, 85.2, 76.6, 89.2, 155.9, 214.5}},
      {{"class vowel", "rasta-plp-dnn qcp-fbcov"}, {94.2, 94.2, 90.6, 57.1, 105.2, 136.2}},
      {{"class diphthong", "rasta-plp-dnn qcp-fbcov"}, {94.5, 95.2, 93.0, 61.9, 109.4, 119.5}},
      {{"class semivowel", "rasta-plp-dnn qcp-fbcov"}, {88.8, 89.2, 84.6, 76.6, 143.1, 183.8}},
      {{"group men", "rasta-plp-dnn"}, {89.4, 91.8, 83.3, 75, 126, 177}},
      {{"group women", "rasta-plp-dnn"}, {92.7, 91.0, 79.6, 72, 133, 196}},
      {{"group men", "rasta-plp-dnn qcp-fbcov"}, {92.6, 94.3, 90.5, 60, 109, 137}},
      {{"group women", "rasta-plp-dnn qcp-fbcov"}, {94.5, 91.9, 88.8, 65, 123, 151}},
      {{"white noise at 10 dB", "rasta-plp-dnn"}, {84.6, 79.6, 69.5, 88.5, 193.4, 245.6}},
      {{"white noise at 5 dB", "rasta-plp-dnn"}, {84.8, 79.6, 69.1, 88.1, 193.3, 247.4}},
      {{"babble at 10 dB", "rasta-plp-dnn"}, {88.8, 89.1, 78.8, 77.7, 141.7, 198.7}},
      {{"babble at 5 dB", "rasta-plp-dnn"}, {87.5, 86.5, 76.2, 80.5, 155.1, 211.0}},
      {{"white noise at 10 dB", "rasta-plp-dnn qcp-fbcov"}, {91.1, 86.1, 71.8, 69.0, 162.2, 251.8}},
      {{"white noise at 5 dB", "rasta-plp-dnn qcp-fbcov"}, {87.8, 80.6, 65.3, 83.7, 196.9, 282.8}},
      {{"babble at 10 dB", "rasta-plp-dnn qcp-fbcov"}, {90.7, 87.1, 81.1, 66.0, 153.9, 203.8}},
      {{"babble at 5 dB", "rasta-plp-dnn qcp-fbcov"}, {87.7, 81.7, 74.9, 72.4, 187.9, 239.7}}};
  return scores;
}

void print_scores(const double* detection_rates, const double* errors) {
  std::print("  {:5.1f} {:5.1f} {:5.1f}  {:4.0f} {:4.0f} {:4.0f}", detection_rates[0],
             detection_rates[1], detection_rates[2], errors[0], errors[1], errors[2]);
}

// `scores` has one entry for each tracker.
void print_table(const std::string& title, const std::string& subset,
                 const std::vector<Tracker>& trackers, const std::vector<Scores>& scores) {
  std::print("\n{:<24}  {:<17}  {:<14}  {}\n", title, "detected, %", "error, Hz",
             "the paper, on VTR");
  for (std::size_t k = 0; k < trackers.size(); ++k) {
    std::print("{:<24}", trackers[k].name);
    print_scores(scores[k].at(subset).get_detection_rates().data(),
                 scores[k].at(subset).get_mean_errors().data());
    if (const auto paper = get_published_scores().find({title, trackers[k].name});
        paper != get_published_scores().end()) {
      print_scores(paper->second.data(), &paper->second[3]);
    }
    std::print("\n");
  }
}

void print_all_tables(const char* directory) {
  const SpeechSampler sampler(2021, 24);
  const std::vector<Utterance> clean =
      directory != nullptr ? read_recorded_set(directory) : generate_synthetic_set(sampler);
  require(!clean.empty(), "formants.csv has no labels");
  const std::vector<Tracker> trackers = list_trackers();
  const auto score_all = [&](const std::vector<Utterance>& set) {
    std::vector<Scores> scores(trackers.size());
    std::ranges::transform(trackers, scores.begin(), [&](const Tracker& tracker) {
      return score_tracker(set, tracker.options);
    });
    return scores;
  };
  std::print("F1, F2 and F3 of {} utterances of {}\n", clean.size(),
             directory != nullptr ? directory : "synthetic speech");
  const std::vector<Scores> scores = score_all(clean);
  for (const auto& [subset, unused] : scores.front()) print_table(subset, subset, trackers, scores);

  for (const bool is_white : {true, false}) {
    for (const int snr_db : {10, 5}) {
      Random random(1);
      std::vector<Utterance> noisy = clean;
      for (auto& [sound, labels] : noisy) {
        add_noise(sound,
                  is_white
                      ? sample_white_noise(sound.size(), random)
                      : sample_babble_noise(sampler.get_babble_sources(), 8, sound.size(), random),
                  rms(sound.samples) * from_db(-snr_db));
      }
      print_table(std::format("{} at {} dB", is_white ? "white noise" : "babble", snr_db), "all",
                  trackers, score_all(noisy));
    }
  }
}

}  // namespace

int main(int argc, char** argv) try {
  require(argc <= 2, "expected at most one argument, DIRECTORY; got {}", argc - 1);
  print_all_tables(argc > 1 ? argv[1] : nullptr);
} catch (const std::exception& error) {
  static_cast<void>(std::fprintf(stderr, "qcp_fb: %s\n", error.what()));
  return 1;
}
