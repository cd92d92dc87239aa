#pragma once

#include <array>
#include <string_view>

#include "glottis/core/eigen.hpp"
#include "glottis/core/error.hpp"
#include "glottis/tract/tube.hpp"

/// The area function of Stone, Marxen and Birkholz (2018): six points from the larynx to the lips,
/// joined by warped half cosines. With the larynx fixed, 14 parameters remain.
namespace glottis {

/// Five positions in cm from the glottis, five areas in cm², and the warping exponent of the span
/// that ends at each of the first four points.
using TractShape = Eigen::Array<double, 14, 1>;

inline constexpr std::array<std::string_view, 14> kShapeNames{
    "x_posterior", "x_constriction", "x_anterior", "x_incisors", "x_lips",
    "a_posterior", "a_constriction", "a_anterior", "a_incisors", "a_lips",
    "n_posterior", "n_constriction", "n_anterior", "n_incisors"};

/// The first index of each group in a `TractShape`, and the offsets of points within a group.
inline constexpr Index kPositions = 0;
inline constexpr Index kAreas = 5;
inline constexpr Index kExponents = 10;
inline constexpr Index kConstriction = 1;
inline constexpr Index kLips = 4;

inline constexpr TubeSection kLarynx{.length = 2, .area = 1.5};
inline constexpr Index kTractSections = 40;

/// Clamps `shape` to a valid vowel: positions ascending, and no complete closure.
GLOTTIS_API TractShape constrain_shape(TractShape shape);

/// The area in cm² at `x` cm from the glottis.
GLOTTIS_API double interpolate_area(const TractShape& shape, double x,
                                    TubeSection larynx = kLarynx);

/// `kTractSections` sections of equal length, each with the area at its midpoint.
GLOTTIS_API Tube tube_of(const TractShape& shape, TubeSection larynx = kLarynx);

struct GLOTTIS_API NamedShape {
  std::string_view name;          ///< IPA.
  std::string_view ascii;         ///< An alternative to the IPA name.
  std::array<double, 10> values;  ///< The five positions and five areas. The exponents are 1.

  [[nodiscard]] TractShape shape() const;
};

/// An adult male's vowels.
inline constexpr std::array<NamedShape, 16> kVowelShapes{{
    {.name = "i", .ascii = "i", .values = {4, 12.5, 14.5, 15.5, 16.5, 8, 0.3, 0.8, 2.5, 3}},
    {.name = "ɪ", .ascii = "ih", .values = {4, 12, 14.5, 15.6, 16.6, 5.5, 1, 1.8, 2.5, 2.8}},
    {.name = "e", .ascii = "e", .values = {4, 12, 14.5, 15.5, 16.5, 6, 0.7, 1.8, 3, 3.5}},
    {.name = "ɛ", .ascii = "eh", .values = {3.8, 11, 14, 15.5, 16.5, 3.5, 1.6, 3.2, 4, 4.5}},
    {.name = "æ", .ascii = "ae", .values = {3.2, 8, 13, 15.4, 16.3, 1.8, 1.8, 4.2, 5, 6}},
    {.name = "a", .ascii = "a", .values = {3, 6.5, 13, 16, 17, 2, 0.6, 8, 4, 5}},
    {.name = "ɐ", .ascii = "ah", .values = {3.1, 7, 13, 15.7, 16.7, 2, 1.2, 5.5, 4.2, 5}},
    {.name = "ʌ", .ascii = "uh", .values = {3.4, 7.2, 13.2, 16, 17, 2.8, 1, 6, 3.5, 3.5}},
    {.name = "ɔ", .ascii = "oh", .values = {3.4, 7.2, 14, 16.7, 17.8, 2.8, 0.6, 8, 3, 1.8}},
    {.name = "o", .ascii = "o", .values = {4, 8.8, 15, 17.2, 18.6, 4.5, 0.5, 8, 2, 0.7}},
    {.name = "ʊ", .ascii = "uu", .values = {4.2, 9.5, 14.5, 16.7, 17.9, 4.5, 1, 5, 2.2, 1.2}},
    {.name = "u", .ascii = "u", .values = {5, 11, 15.5, 17.5, 19, 7, 0.5, 6, 1.5, 0.3}},
    {.name = "y", .ascii = "y", .values = {4.4, 12.8, 15.5, 16.8, 18.2, 8, 0.4, 1.6, 1.6, 0.6}},
    {.name = "ø", .ascii = "oe", .values = {4.2, 12.2, 15, 16.6, 17.9, 5.5, 1.2, 2.6, 2, 1.1}},
    {.name = "ə", .ascii = "schwa", .values = {3.8, 9.5, 14, 16, 17, 3.5, 2.4, 3.6, 3, 2.8}},
    {.name = "ɯ", .ascii = "eu", .values = {4.6, 10.8, 14.5, 16.2, 17.2, 7, 0.5, 4.5, 2.4, 1.8}},
}};

GLOTTIS_API TractShape vowel_shape(std::string_view name);

}  // namespace glottis
