#include "glottis/pitch/pitched_speech.hpp"
#include "pitch/stage.hpp"

namespace glottis {

struct PitchTracker::Stages {
  MultirateBuffer speech;
  PitchStage pitch;
};

PitchTracker::PitchTracker(int sample_rate, const std::optional<Mlp>& model)
    : stages_(new Stages{.speech = MultirateBuffer(sample_rate), .pitch = PitchStage(model)}) {}
PitchTracker::PitchTracker(PitchTracker&&) noexcept = default;
PitchTracker& PitchTracker::operator=(PitchTracker&&) noexcept = default;
PitchTracker::~PitchTracker() = default;

void PitchTracker::reset() {
  stages_->speech.reset();
  stages_->pitch.reset();
}

void PitchTracker::push(std::span<const float> block, bool last, std::vector<PitchFrame>& frames) {
  auto& [speech, pitch] = *stages_;
  speech.push(block, last);
  pitch.process(speech);
  SlidingBuffer<PitchFrame>& ready = pitch.frames();
  std::ranges::copy(ready.rows(ready.begin(), ready.end()), std::back_inserter(frames));
  ready.discard_before(ready.end());
  speech.discard_before(ready.end() * MultirateBuffer::kFrameHop);
}

PitchedSpeech::PitchedSpeech(SignalView sound, const std::optional<Mlp>& pitch_model)
    : speech(sound.rate) {
  speech.reserve(std::ssize(sound.samples));
  push_in_blocks(sound, [&](auto block, bool last) { speech.push(block, last); });
  PitchStage stage(pitch_model);
  stage.process(speech);
  const auto frames = stage.frames().rows(0, stage.frames().end());
  pitch.assign(frames.begin(), frames.end());
}

}  // namespace glottis
