#pragma once

#include <array>
#include <string_view>

namespace glottis {

struct VowelQuality {
  std::string_view name;  ///< IPA.
  std::array<double, 4> formants;
};

/// Rounded F1 to F4 in Hz for a man with a 17.5 cm tract, covering the vowel chart.
inline constexpr std::array<VowelQuality, 27> kVowels{{
    {.name = "i", .formants = {280, 2250, 3000, 3600}},
    {.name = "ɪ", .formants = {390, 1990, 2600, 3550}},
    {.name = "e", .formants = {390, 2100, 2700, 3550}},
    {.name = "ɛ", .formants = {540, 1820, 2520, 3550}},
    {.name = "æ", .formants = {660, 1720, 2450, 3550}},
    {.name = "a", .formants = {750, 1300, 2500, 3550}},
    {.name = "ɐ", .formants = {630, 1380, 2480, 3500}},
    {.name = "ɑ", .formants = {730, 1100, 2500, 3500}},
    {.name = "ɒ", .formants = {630, 950, 2500, 3400}},
    {.name = "ɔ", .formants = {550, 860, 2450, 3350}},
    {.name = "o", .formants = {400, 730, 2450, 3300}},
    {.name = "o̞", .formants = {480, 900, 2420, 3300}},
    {.name = "ʊ", .formants = {440, 1060, 2350, 3300}},
    {.name = "u", .formants = {300, 720, 2300, 3300}},
    {.name = "u̟", .formants = {330, 980, 2280, 3300}},
    {.name = "ʉ", .formants = {320, 1450, 2220, 3250}},
    {.name = "ʌ", .formants = {630, 1190, 2450, 3500}},
    {.name = "ə", .formants = {490, 1420, 2460, 3450}},
    {.name = "ɚ", .formants = {470, 1350, 1700, 3250}},
    {.name = "y", .formants = {270, 1800, 2150, 3200}},
    {.name = "ø", .formants = {380, 1550, 2200, 3250}},
    {.name = "œ", .formants = {510, 1480, 2350, 3350}},
    {.name = "ɨ", .formants = {350, 1650, 2500, 3450}},
    {.name = "ɯ", .formants = {320, 1250, 2400, 3450}},
    {.name = "ɤ", .formants = {450, 1180, 2500, 3450}},
    {.name = "e̞", .formants = {470, 1950, 2580, 3550}},
    {.name = "æ̝", .formants = {600, 1950, 2600, 3600}},
}};

}  // namespace glottis
