#include "generators/random_speaker.hpp"

#include <algorithm>

namespace glottis {
namespace {

void sample_size_and_f0(RandomSpeaker& speaker, Random& random) {
  const double group_selector = random.uniform();
  if (group_selector < 0.38) {
    speaker.scale = 1.0 * random.factor(0.07);
    speaker.f0 = 115 * random.factor(0.2);
  } else if (group_selector < 0.72) {
    speaker.group = SpeakerGroup::kWomen;
    speaker.scale = 1.17 * random.factor(0.06);
    speaker.f0 = 205 * random.factor(0.17);
  } else {
    const bool infant = group_selector > 0.975;
    speaker.group = SpeakerGroup::kChildren;
    speaker.scale = infant ? random.uniform(1.55, 2.1) : 1.32 * random.factor(0.08);
    speaker.f0 = (infant ? 420 : 265) * random.factor(0.2);
  }
  speaker.intonation = random.log_uniform(0.02, 0.22);
  const double f0_selector = random.uniform();
  if (f0_selector < 0.1) {  // F0 independent of tract size.
    speaker.f0 = random.log_uniform(48, 480);
  } else if (f0_selector < 0.15) {  // Singing.
    speaker.f0 = random.log_uniform(speaker.f0, std::min(5 * speaker.f0, 1080.0));
    speaker.vibrato = random.uniform(0, 0.05);
    speaker.intonation *= 0.5;
  }
}

void sample_tract_parameters(RandomSpeaker& speaker, Random& random) {
  const double damping = random.factor(0.42);
  const double formant_scale_sd = random.chance(0.75) ? 0.03 : 0.08;
  for (double& scale : speaker.formant_scales)
    scale = speaker.scale * random.factor(formant_scale_sd);
  for (double& scale : speaker.bandwidth_scales) scale = damping * random.factor(0.25);
  speaker.arbitrary_vowel_probability = random.chance(0.6) ? 0.08 : 0.5;
  speaker.nasality = random.chance(0.35) ? random.uniform(0, 0.6) : 0;

  const auto sample_cavity = [&](double frequency, double detuning) {
    return PoleZero{.pole = {.frequency = frequency * random.factor(detuning),
                             .bandwidth = random.log_uniform(200, 900)},
                    .zero = {.frequency = frequency, .bandwidth = random.log_uniform(80, 700)}};
  };
  if (random.chance(0.75)) {
    speaker.cavities[0] =
        sample_cavity(random.uniform(4200, 5400) * std::sqrt(speaker.scale), 0.09);
  }
  if (random.chance(0.5)) speaker.cavities[1] = sample_cavity(random.uniform(3800, 7600), 0.06);

  VoiceBuild& build = speaker.build;
  build.formant_spacing = 1000 * speaker.scale * random.factor(0.04);
  build.glottis_depth = random.log_uniform(0.2, 0.9);
  const double volume = 50 / square(speaker.scale) * random.factor(0.25);
  for (double& mode : build.formant_volumes) mode = volume * random.factor(0.45);
  for (Resonance& mode : build.trachea) {
    mode = {.frequency = mode.frequency * std::pow(speaker.scale, 0.8) * random.factor(0.07),
            .bandwidth = mode.bandwidth * random.factor(0.35)};
  }
  build.trachea_volume = 1.3 * volume * random.factor(0.3);
}

void sample_larynx_parameters(RandomSpeaker& speaker, Random& random) {
  const bool is_man = speaker.group == SpeakerGroup::kMen;
  speaker.rd = std::clamp((is_man ? 0.95 : 1.25) * random.factor(0.4), 0.35, 2.6);
  speaker.return_scale = 0.65 * random.factor(0.55);
  speaker.skew_scale = random.factor(0.2);
  const bool hoarse = random.chance(0.06);
  speaker.jitter = hoarse ? random.uniform(0.01, 0.04) : random.log_uniform(0.001, 0.012);
  speaker.shimmer = hoarse ? random.uniform(0.04, 0.2) : random.log_uniform(0.005, 0.06);
  speaker.aspiration = random.log_uniform(0.0012, hoarse ? 0.06 : 0.02);
  speaker.creak_probability = random.chance(0.25) ? random.uniform(0.05, 0.4) : 0.01;
  speaker.whispers = random.chance(0.03);
  speaker.build.aspiration_corner = random.log_uniform(200, 2500);
  speaker.build.aspiration_pulsing = random.uniform(0.1, 0.9);
  if (random.chance(0.85)) {
    speaker.opening = random.log_uniform(0.03, 0.4) / speaker.scale;
    const bool has_full_closure = random.chance(speaker.rd < 1.3 ? 0.65 : 0.35);
    speaker.leak =
        has_full_closure ? 0 : random.log_uniform(0.005, 0.07) * speaker.rd / speaker.scale;
    if (speaker.rd > 1.3 && random.chance(0.12))
      speaker.leak = random.uniform(0.08, 0.25) / speaker.scale;
  }
}

}  // namespace

LfShape RandomSpeaker::make_lf_shape(double target_rd) const {
  LfShape pulse = LfShape::from_rd(std::clamp(target_rd, 0.3, 2.7));
  pulse.tp = pulse.te / (1 + std::clamp((pulse.te / pulse.tp - 1) * skew_scale, 0.12, 0.8));
  pulse.ta = std::min(pulse.ta * return_scale, 0.7 * (1 - pulse.te));
  return pulse;
}

RandomSpeaker sample_speaker(Random& random) {
  RandomSpeaker speaker;
  sample_size_and_f0(speaker, random);
  sample_tract_parameters(speaker, random);
  sample_larynx_parameters(speaker, random);
  return speaker;
}

}  // namespace glottis
