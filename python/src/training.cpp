// What the training scripts need of the library: its synthesiser and its features.

#include <pybind11/eigen.h>
#include <pybind11/numpy.h>
#include <pybind11/stl.h>

#include <string>

#include "analysis/feature_sets.hpp"
#include "bindings.hpp"
#include "generators/labelled_speech.hpp"
#include "glottis/core/multirate_buffer.hpp"

namespace glottis::python {
namespace {

// The columns of the labels; python/glottis/training.py names them.
constexpr Index kLabelWidth = 10;

RowMatrix label_rows(const LabelledSpeech& speech) {
  RowMatrix rows(std::ssize(speech.frames), kLabelWidth);
  for (Index n = 0; n < rows.rows(); ++n) {
    const FrameTruth& truth = speech.frames[n];
    rows(n, 0) = static_cast<float>(truth.phone);
    rows(n, 1) = static_cast<float>(truth.f0);
    for (Index k = 0; k < 4; ++k) {
      rows(n, 2 + k) = static_cast<float>(truth.formants[k].frequency);
      rows(n, 6 + k) = static_cast<float>(truth.formants[k].bandwidth);
    }
  }
  return rows;
}

// Each closure is shared between the two samples beside it, so that their centroid is its time.
void mark_closures(const LabelledSpeech& speech, std::span<float> marks) {
  for (const GlottalCycle& cycle : speech.cycles) {
    const double position = cycle.closure() * kRate8k;
    const auto before = static_cast<std::size_t>(position);
    const auto share = static_cast<float>(position - std::floor(position));
    if (before < marks.size()) marks[before] = 1 - share;
    if (before + 1 < marks.size()) marks[before + 1] = share;
  }
}

struct SpeechCorpus {
  std::vector<LabelledSpeech> recordings;

  void add(const Floats& samples, const RowMatrix& formants) {
    require(formants.cols() == 4, "a recording needs four formants a frame");
    if (formants.rows() < 10 || samples.size() < SpeechSampler::kRate / 10) return;
    LabelledSpeech& speech = recordings.emplace_back();
    speech.sound = {.samples = as_array(make_signal_view(samples, SpeechSampler::kRate).samples),
                    .rate = SpeechSampler::kRate};
    speech.frames.resize(formants.rows());
    for (Index n = 0; n < formants.rows(); ++n) {
      for (Index k = 0; k < 4; ++k) speech.frames[n].formants[k].frequency = formants(n, k);
    }
  }
};

py::dict draw_batch(const SpeechSampler& sampler, std::string_view features_name,
                    std::uint64_t first, Index count, Index frames, const SpeechCorpus* corpus) {
  require(corpus == nullptr || !corpus->recordings.empty(), "the corpus is empty");
  require(count >= 0 && frames >= 2, "a batch needs examples of at least two frames");
  const FeatureSet& set = find_features(features_name);
  const Index samples = frames * MultirateBuffer::kFrameHop;
  const Index rows = samples / set.hop;
  Floats features({count, rows, set.width});
  Floats labels({count, frames, kLabelWidth});
  Floats closures({count, samples});
  py::array_t<Index> lengths(count);
  auto all_features = RowMatrix::Map(features.mutable_data(), count * rows, set.width);
  auto all_labels = RowMatrix::Map(labels.mutable_data(), count * frames, kLabelWidth);
  const std::span all_closures(closures.mutable_data(), count * samples);
  Index* length = lengths.mutable_data();
  {
    const py::gil_scoped_release unlocked;
    all_features.setZero();
    all_labels.setConstant(kAbsent);
    std::ranges::fill(all_closures, 0.0F);
    for (Index n = 0; n < count; ++n) {
      const LabelledSpeech speech =
          corpus != nullptr ? sampler.sample_rerecording(corpus->recordings, first + n, frames)
                            : sampler.sample_example(first + n, frames);
      const RowMatrix found = set.extract(speech.sound);
      length[n] = found.rows();
      all_features.middleRows(n * rows, found.rows()) = found;
      all_labels.middleRows(n * frames, std::ssize(speech.frames)) = label_rows(speech);
      mark_closures(speech, all_closures.subspan(n * samples, samples));
    }
  }
  return py::dict(py::arg("features") = features, py::arg("labels") = labels,
                  py::arg("closures") = closures, py::arg("lengths") = lengths);
}

py::tuple draw_one(const SpeechSampler& sampler, std::uint64_t number, Index frames, bool clean) {
  require(frames >= 2, "an example needs at least two frames");
  const LabelledSpeech speech =
      clean ? sampler.sample_clean(number, frames) : sampler.sample_example(number, frames);
  return py::make_tuple(speech.sound.samples, speech.sound.rate, label_rows(speech));
}

}  // namespace

void bind_training(py::module_& module) {
  using py::literals::operator""_a;
  py::class_<SpeechCorpus>(module, "SpeechCorpus",
                           "Recordings at 16 kHz with four formants a frame.")
      .def(py::init<>())
      .def("add", &SpeechCorpus::add, "samples"_a, "formants"_a);
  py::class_<SpeechSampler>(module, "SpeechSampler",
                            "A seeded supply of labelled synthetic speech.")
      .def(py::init<std::uint64_t, Index>(), "seed"_a, "crowd"_a = 0)
      .def(
          "add_to_crowd",
          [](SpeechSampler& sampler, const Eigen::ArrayXf& samples) {
            sampler.add_babble_source({.samples = samples, .rate = SpeechSampler::kRate});
          },
          "samples"_a, "One more voice for babble, at 16 kHz.")
      .def("example", &draw_one, "number"_a, "frames"_a, "clean"_a = false,
           "One example's samples, rate and labels.")
      .def("batch", &draw_batch, "features"_a, "first"_a, "count"_a, "frames"_a,
           "corpus"_a = nullptr,
           "Features, labels, closure marks and lengths of consecutive examples, padded to one "
           "size.");
}

}  // namespace glottis::python
