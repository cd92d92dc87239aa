#include "generators/random_tract.hpp"

#include <algorithm>
#include <utility>

namespace glottis {

TractShape sample_shape(Random& random) {
  const TractShape first = random.pick(kVowelShapes).shape().log();
  const TractShape second = random.pick(kVowelShapes).shape().log();
  TractShape shape = (first + random.uniform(-0.15, 0.4) * (second - first)).exp();
  constexpr std::array kLogSds{0.14, 0.07, 0.03, 0.0, 0.0,  0.35, 0.4,
                               0.3,  0.3,  0.35, 0.3, 0.35, 0.35, 0.3};
  for (Index k = 0; k < shape.size(); ++k) shape[k] *= random.factor(kLogSds[k]);
  // A clearly articulated vowel has tighter constrictions and wider cavities.
  if (random.chance(0.4))
    shape.segment<5>(kAreas) = 2.2 * (shape.segment<5>(kAreas) / 2.2).pow(random.uniform(1, 1.6));
  return constrain_shape(shape);
}

Anatomy sample_anatomy(double size, Random& random) {
  Anatomy anatomy;
  anatomy.size = size;
  anatomy.width = std::pow(size, 1.3) * random.factor(0.22);
  // The larynx descends with growth.
  anatomy.pharynx_shift = 0.1 * std::log(size) + 0.02 * random.normal();
  anatomy.larynx = {.length = random.uniform(1.6, 2.9), .area = random.log_uniform(0.35, 2.2)};
  // The fossae are 1.6 to 2 cm deep in adults, with a zero at 4 to 5 kHz (Dang and Honda 1997).
  // Like other parts of the head, they are taken to grow less than the tract does.
  anatomy.piriform = {.length = 2.3 * std::sqrt(size) * random.factor(0.1),
                      .area = 1.3 * size * random.factor(0.35)};
  for (double& ripple : anatomy.ripples) ripple = 0.09 * random.normal();
  anatomy.damping = random.log_uniform(0.15, 1.1);
  anatomy.walls.wall_frequency = 160 * random.factor(0.25) / std::sqrt(size);
  anatomy.walls.crowding = random.uniform(0.2, 1);
  return anatomy;
}

Tube apply_anatomy(const Tube& base_tube, const Anatomy& anatomy, Random& random) {
  Eigen::ArrayXd areas(base_tube.sections.size());
  std::ranges::transform(base_tube.sections, areas.begin(), &TubeSection::area);
  const double length = base_tube.length() * anatomy.size;
  Tube tube{.sections = std::vector<TubeSection>(kTractSections)};
  tube.damping = anatomy.damping;
  std::array ripples = anatomy.ripples;
  for (double& ripple : ripples) ripple += 0.06 * random.normal();
  for (Index k = 0; k < kTractSections; ++k) {
    const double x = (static_cast<double>(k) + 0.5) / kTractSections;
    const double warped_position = x - anatomy.pharynx_shift * std::sin(kPi * x);
    double log_scale = 0;
    for (std::size_t n = 0; n < ripples.size(); ++n)
      log_scale += ripples[n] * std::cos(kPi * static_cast<double>(n + 3) * x);
    const double area =
        interpolate_at(areas, warped_position * static_cast<double>(areas.size()) - 0.5);
    tube.sections[k] = {.length = length / kTractSections,
                        .area = area * anatomy.width * std::exp(log_scale)};
  }
  Tube& fossae = tube.branches.emplace_back();
  for (const double fraction : {0.9, 0.7, 0.5, 0.3, 0.1})
    fossae.sections.push_back(
        {.length = anatomy.piriform.length / 5, .area = fraction * anatomy.piriform.area});
  fossae.junction = std::lround(anatomy.larynx.length / base_tube.length() * kTractSections) + 1;
  fossae.closed = true;
  fossae.damping = 3 * anatomy.damping;
  return tube;
}

Tube sample_vowel_tract(const Anatomy& anatomy, Random& random) {
  TractShape shape = sample_shape(random);
  shape[kPositions] = std::clamp(shape[kPositions] + anatomy.larynx.length - kLarynx.length,
                                 anatomy.larynx.length + 0.3, 6.0);
  Tube tube = apply_anatomy(tube_of(constrain_shape(shape), anatomy.larynx), anatomy, random);
  if (random.chance(0.4)) {  // The sublingual cavity of a retracted tongue tip, or a buccal cavity.
    const TubeSection pocket{.length = random.uniform(0.6, 1.8) * anatomy.size,
                             .area = random.log_uniform(0.4, 2.5) * anatomy.width};
    tube.branches.push_back({.sections = {pocket},
                             .branches = {},
                             .junction = 32 + random.below(4),
                             .closed = true,
                             .damping = 2 * anatomy.damping});
  }
  return tube;
}

Tube sample_measured_tract(std::span<const Tube> measured, const Anatomy& anatomy, Random& random) {
  const Tube& first = random.pick(measured);
  const Tube& second = random.pick(measured);
  const double fraction = random.uniform(0, 0.5);
  const auto get_area = [](const Tube& tube, Index k) {
    return tube.sections[(2 * k + 1) * std::ssize(tube.sections) / (2 * kTractSections)].area;
  };
  Tube mixture;
  for (Index k = 0; k < kTractSections; ++k) {
    mixture.sections.push_back(
        {.length = std::lerp(first.length(), second.length(), fraction) / kTractSections,
         .area =
             get_area(first, k) * std::pow(get_area(second, k) / get_area(first, k), fraction)});
  }
  return apply_anatomy(mixture, anatomy, random);
}

Tube sample_nose(const Anatomy& anatomy, Random& random) {
  Tube nose;
  const std::array area_profile{random.log_uniform(0.3, 1.6), 2.2 * random.factor(0.3),
                                3.5 * random.factor(0.3),     2.8 * random.factor(0.3),
                                1.5 * random.factor(0.3),     0.9 * random.factor(0.3)};
  const double length = 11.3 * std::pow(anatomy.size, random.uniform(0, 1)) * random.factor(0.07);
  for (int k = 0; k < 16; ++k)
    nose.sections.push_back({.length = length / 16, .area = interpolate_at(area_profile, k / 3.0)});
  nose.damping = anatomy.damping * random.log_uniform(1, 5);
  for (Index sinus_count = random.below(5); sinus_count > 0; --sinus_count) {
    // A Helmholtz resonator, of a given volume and frequency.
    const double volume = random.log_uniform(2, 25) * anatomy.size;
    const double wave_number = 2 * kPi * random.log_uniform(400, 2000) / kSoundSpeed;
    const double neck_area = std::min(square(wave_number) * volume * 0.5, 0.4);
    nose.branches.push_back(
        {.sections = {{.length = 0.5, .area = neck_area},
                      {.length = 1, .area = neck_area / (0.5 * square(wave_number))}},
         .branches = {},
         .junction = 4 + random.below(9),
         .closed = true,
         .damping = nose.damping * random.log_uniform(1, 3)});
  }
  return nose;
}

Tube add_nasal_tract(Tube tract, const Anatomy& anatomy, Random& random) {
  Tube& nose = tract.branches.emplace_back(sample_nose(anatomy, random));
  nose.junction = 18 + random.below(6);
  return tract;
}

Tube make_nasal_murmur(Tube tract, const Anatomy& anatomy, Random& random) {
  tract = add_nasal_tract(std::move(tract), anatomy, random);
  const double selector = random.uniform();
  const Index velum = tract.branches.back().junction;
  tract.sections.resize(selector < 0.4    ? kTractSections - random.below(2)
                        : selector < 0.85 ? kTractSections - 3 - random.below(5)
                                          : velum + 3 + random.below(5));
  const Index taper_length =
      std::min<Index>(2 + random.below(7), std::ssize(tract.sections) - velum);
  for (Index k = 0; k < taper_length; ++k)
    tract.sections.rbegin()[k].area *=
        (static_cast<double>(k) + 0.5) / static_cast<double>(taper_length);
  std::erase_if(tract.branches,
                [&](const Tube& branch) { return branch.junction >= std::ssize(tract.sections); });
  tract.closed = true;
  return tract;
}

}  // namespace glottis
