#pragma once

#include "analysis/fit_analysis.hpp"
#include "glottis/armax/voice_report.hpp"
#include "glottis/control/controller.hpp"
#include "glottis/control/invert.hpp"
#include "glottis/length/length.hpp"
#include "table/column_list.hpp"

/// The columns of each task but `measure`, whose are in corpus/vowel_columns.hpp.
namespace glottis {

ColumnList<PitchFrame> make_pitch_columns(double step = kFrameStep);
ColumnList<FormantFrame> make_formant_columns(double step = kFrameStep);
ColumnList<double> make_closure_columns();
ColumnList<SourceCycle> make_source_columns();
ColumnList<VoiceReport> make_voice_columns();
ColumnList<FitRow> make_fit_columns();
ColumnList<TractLength> make_length_columns();
ColumnList<LengthFrame> make_length_frame_columns();
ColumnList<ShapeFrame> make_shape_columns();
ColumnList<ControlFrame> make_control_columns();

struct SpeakerLength {
  std::string speaker;
  Index file_count = 0;
  TractLength length;
};

ColumnList<SpeakerLength> make_speaker_length_columns();

}  // namespace glottis
