#pragma once

/// The whole library. Each header below also works alone, and compiles faster.

#include "glottis/armax/resynthesis.hpp"
#include "glottis/armax/voice_report.hpp"
#include "glottis/batch/fit_table.hpp"
#include "glottis/batch/source_tables.hpp"
#include "glottis/batch/tables.hpp"
#include "glottis/bayes/picture.hpp"
#include "glottis/formants/formants.hpp"
#include "glottis/io/labelled_set.hpp"
#include "glottis/io/read_sound.hpp"
#include "glottis/pitch/closures.hpp"
#include "glottis/pitch/pitch.hpp"
#include "glottis/synth/labelled_speech.hpp"
#include "glottis/synth/vowel_script.hpp"
