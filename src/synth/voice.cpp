#include "glottis/synth/voice.hpp"

#include <algorithm>

namespace glottis {

void interpolate_voice_states(const VoiceState& a, const VoiceState& b, double fraction,
                              VoiceState& out) {
  const auto lerp = [fraction](double from, double to) { return from + fraction * (to - from); };
  const auto lerp_resonance = [&](Resonance from, Resonance to) {
    return Resonance{.frequency = lerp(from.frequency, to.frequency),
                     .bandwidth = lerp(from.bandwidth, to.bandwidth)};
  };
  using State = VoiceState;
  for (const auto field : {&State::time, &State::f0, &State::voicing, &State::jitter,
                           &State::shimmer, &State::alternation, &State::aspiration,
                           &State::frication, &State::muffling, &State::opening, &State::leak}) {
    out.*field = lerp(a.*field, b.*field);
  }
  out.shape = {.tp = lerp(a.shape.tp, b.shape.tp),
               .te = lerp(a.shape.te, b.shape.te),
               .ta = lerp(a.shape.ta, b.shape.ta)};
  out.formants.resize(a.formants.size());
  std::ranges::transform(a.formants, b.formants, out.formants.begin(), lerp_resonance);
  for (std::size_t k = 0; k < a.branches.size(); ++k) {
    out.branches[k] = {.pole = lerp_resonance(a.branches[k].pole, b.branches[k].pole),
                       .zero = lerp_resonance(a.branches[k].zero, b.branches[k].zero)};
  }
  out.frication_peak = lerp_resonance(a.frication_peak, b.frication_peak);
}

void VoiceScript::interpolate_state(double time, VoiceState& out) const {
  const auto next = std::ranges::upper_bound(states, time, {}, &VoiceState::time);
  if (next == states.begin() || next == states.end()) {
    out = next == states.begin() ? states.front() : states.back();
  } else {
    const VoiceState& previous = *(next - 1);
    interpolate_voice_states(previous, *next, (time - previous.time) / (next->time - previous.time),
                             out);
  }
}

VoiceState VoiceScript::interpolate_state(double time) const {
  VoiceState state;
  interpolate_state(time, state);
  return state;
}

}  // namespace glottis
