#include "synth/glottal_source.hpp"

#include <algorithm>

#include "glottis/core/resample.hpp"

namespace glottis {
namespace {

std::vector<GlottalCycle> plan_glottal_cycles(const VoiceScript& script, Random& random) {
  std::vector<GlottalCycle> cycles;
  VoiceState state;
  bool is_weak = false;
  for (double start = 0; start < script.duration; is_weak = !is_weak) {
    // F0 is read at the cycle's midpoint, so that a glide does not lag.
    script.interpolate_state(start, state);
    script.interpolate_state(start + 0.5 / state.f0, state);
    const double period =
        random.factor(state.jitter) * (1 + (is_weak ? -0.2 : 0.2) * state.alternation) / state.f0;
    const double strength =
        state.voicing * random.factor(state.shimmer) * (is_weak ? 1 - state.alternation : 1);
    if (strength > 0)
      cycles.push_back(
          {.start = start, .period = period, .strength = strength, .shape = state.shape});
    start += period;
  }
  return cycles;
}

}  // namespace

GlottalSource make_glottal_source(const VoiceScript& script, int sample_rate, Index sample_count,
                                  Random& random) {
  constexpr int kOversampling = 4;
  const double oversampled_rate = kOversampling * sample_rate;
  GlottalSource source{.derivative = {},
                       .openness = Eigen::ArrayXf::Zero(sample_count),
                       .cycles = plan_glottal_cycles(script, random)};
  Signal oversampled{.samples = Eigen::ArrayXf::Zero(kOversampling * sample_count),
                     .rate = kOversampling * sample_rate};
  const auto find_next_sample = [&](double time) {
    return std::min(static_cast<Index>(std::ceil(time * oversampled_rate)), oversampled.size());
  };
  for (const GlottalCycle& cycle : source.cycles) {
    const LfPulse pulse(cycle.shape);
    const Index first = find_next_sample(cycle.start);
    const Index end = find_next_sample(cycle.start + cycle.period);
    const double step = 1 / (cycle.period * oversampled_rate);
    pulse.sample((static_cast<double>(first) - cycle.start * oversampled_rate) * step, step,
                 as_span(oversampled.samples).subspan(first, end - first));
    const double openness_scale = step / pulse.flow(cycle.shape.tp);
    double openness = 0;
    for (Index n = first; n < end; ++n) {
      openness += openness_scale * oversampled.samples[n];
      if (n % kOversampling == 0) {
        source.openness[n / kOversampling] = static_cast<float>(std::max(openness, 0.0));
      }
      oversampled.samples[n] *= static_cast<float>(cycle.strength);
    }
  }
  source.derivative = resample(oversampled, sample_rate).samples;
  return source;
}

}  // namespace glottis
