#pragma once

#include "corpus/measured_token.hpp"

namespace glottis {

/// The rows that it tabulates must be selected, and have their `norms`.
ColumnList<MeasuredToken> make_vowel_columns(const MeasureOptions& options);

}  // namespace glottis
