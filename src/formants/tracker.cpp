#include "glottis/formants/tracker.hpp"

#include "formants/stage.hpp"
#include "pitch/stage.hpp"

namespace glottis {

struct FormantTracker::Stages {
  MultirateBuffer speech;
  PitchStage pitch;
  FormantStage formants;
  FormantFinaliser finaliser;
};

FormantTracker::FormantTracker(int sample_rate, const std::optional<Mlp>& model,
                               const std::optional<Mlp>& pitch_model)
    : stages_(new Stages{.speech = MultirateBuffer(sample_rate),
                         .pitch = PitchStage(pitch_model),
                         .formants = FormantStage(model),
                         .finaliser = FormantFinaliser(sample_rate)}) {}
FormantTracker::FormantTracker(FormantTracker&&) noexcept = default;
FormantTracker& FormantTracker::operator=(FormantTracker&&) noexcept = default;
FormantTracker::~FormantTracker() = default;

void FormantTracker::reset() {
  stages_->speech.reset();
  stages_->pitch.reset();
  stages_->formants.reset();
}

void FormantTracker::check(std::span<const float> block) const { stages_->speech.check(block); }

void FormantTracker::push(std::span<const float> block, bool last,
                          std::vector<FormantFrame>& frames) {
  auto& [speech, pitch_stage, formants, finaliser] = *stages_;
  speech.push(block, last);
  pitch_stage.process(speech);
  SlidingBuffer<PitchFrame>& pitch = pitch_stage.frames();
  const Index first = pitch.begin();
  const Index end = formants.process(speech, pitch.rows(first, pitch.end()), frames);
  finaliser.finalise(speech, first, std::span(frames).last(end - first));
  pitch.discard_before(end);
  speech.discard_before(end * MultirateBuffer::kFrameHop);
}

}  // namespace glottis
