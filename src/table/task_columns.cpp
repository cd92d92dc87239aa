#include "table/task_columns.hpp"

#include "glottis/control/area_plant.hpp"

namespace glottis {
namespace {

// Enough for the times of a grid to be exact, and at least two.
int count_time_decimals(double step) {
  int decimals = 2;
  double units = step * 100;
  for (; decimals < 7 && std::abs(units - std::round(units)) > 1e-6; ++decimals) units *= 10;
  return decimals;
}

template <class Frame>
ColumnList<Frame> start_frame_columns(double step) {
  ColumnList<Frame> columns;
  columns.add_number("time", "s", count_time_decimals(step), &Frame::time, "The frame's centre");
  return columns;
}

// What `source` gives for a cycle, and `voice` as medians.
ColumnList<SourceCycle> make_cycle_columns() {
  using C = SourceCycle;
  ColumnList<C> columns;
  columns.add_number("tp", "", 4, &C::tp, "LF time of peak flow, as a fraction of the period");
  columns.add_number("te", "", 4, &C::te, "LF time of closure, as a fraction of the period");
  columns.add_number("ta", "", 4, &C::ta, "LF return time, as a fraction of the period");
  columns.add_number("ee", "", ColumnInfo::kSignificantDigits, &C::ee,
                     "The flow derivative's negative peak, in the sound's units. Compare it only "
                     "within a recording.");
  columns.add_number("rd", "", 3, &C::rd,
                     "Fant's shape parameter: about 0.5 is pressed, 1 modal and 2 breathy");
  columns.add_number(
      "naq", "", 4, [](const C& c) { return c.flow.naq; }, "Normalised amplitude quotient");
  columns.add_number("qoq", "", 3, [](const C& c) { return c.flow.qoq; }, "Quasi-open quotient");
  columns.add_number(
      "h1h2", "dB", 2, [](const C& c) { return c.flow.h1h2; },
      "The flow's first harmonic over its second");
  columns.add_number(
      "hrf", "dB", 2, [](const C& c) { return c.flow.hrf; }, "Harmonic richness factor");
  for (std::size_t k = 0; k < 3; ++k)
    columns.add_number(
        name_formant_column("f", k), "Hz", 1, [k](const C& c) { return c.formants[k].frequency; },
        "Formant frequencies");
  for (std::size_t k = 0; k < 2; ++k) {
    columns.add_number(
        name_formant_column("a", k), "Hz", 1,
        [k](const C& c) { return c.antiformants[k].frequency; },
        "The two most likely antiformants under 4 kHz. An empty one does not prove a sound oral.");
  }
  columns.add_number(
      "fit", "", 3, &C::fit,
      "The fraction of the flow derivative's power under 3 kHz that the LF cycle explains");
  return columns;
}

template <class Row, class GetShape>
void add_shape_columns(ColumnList<Row>& columns, GetShape get_shape) {
  for (Index k = 0; k < std::ssize(kShapeNames); ++k) {
    const auto [unit, description] =
        k < kAreas ? std::pair{"cm", "Each point's distance from the glottis"}
        : k < kExponents
            ? std::pair{"cm²", "The area at each point"}
            : std::pair{"", "The exponent of the half cosine that leads to each point"};
    columns.add_number(
        std::string(kShapeNames[k]), unit, 3, [=](const Row& row) { return get_shape(row)[k]; },
        description);
  }
}

}  // namespace

ColumnList<PitchFrame> make_pitch_columns(double step) {
  auto columns = start_frame_columns<PitchFrame>(step);
  columns.add_number("f0", "Hz", 2, &PitchFrame::f0, "Pitch; empty where `voicing` is under 0.5");
  columns.add_number("voicing", "", 2, &PitchFrame::voicing,
                     "The probability that the frame is voiced");
  return columns;
}

ColumnList<FormantFrame> make_formant_columns(double step) {
  auto columns = start_frame_columns<FormantFrame>(step);
  columns.add_flag("voiced", &FormantFrame::voiced, "Whether the frame has a pitch");
  columns.add_number("f0", "Hz", 2, &FormantFrame::f0, "Pitch");
  const auto add_formants = [&](const char* prefix, const char* suffix, double Formant::* field,
                                const char* description) {
    for (std::size_t k = 0; k < 4; ++k)
      columns.add_number(
          name_formant_column(prefix, k, suffix), "Hz", 1,
          [=](const FormantFrame& frame) { return frame.formants[k].*field; }, description);
  };
  add_formants("f", "", &Formant::frequency, "Formant frequencies");
  add_formants("b", "", &Formant::bandwidth, "Bandwidths");
  add_formants("f", "_sd", &Formant::sd,
               "Standard deviations. The nominal 95% interval is the frequency ± 1.96 sd.");
  return columns;
}

ColumnList<double> make_closure_columns() {
  ColumnList<double> columns;
  columns.add_number("time", "s", 6, std::identity(), "The glottal closure instant");
  return columns;
}

ColumnList<SourceCycle> make_source_columns() {
  ColumnList<SourceCycle> columns;
  columns.add_number("time", "s", 6, &SourceCycle::time, "The cycle's closure");
  columns.add_number("f0", "Hz", 2, &SourceCycle::f0, "The inverse of its period");
  columns.append(make_cycle_columns(), std::identity());
  return columns;
}

ColumnList<VoiceReport> make_voice_columns() {
  using R = VoiceReport;
  ColumnList<R> columns;
  columns.add_number("f0", "Hz", 2, &R::f0, "The median pitch of the voiced frames");
  columns.add_number("jitter", "%", 3, &R::jitter, "Local jitter");
  columns.add_number("shimmer", "%", 3, &R::shimmer, "Local shimmer");
  columns.add_number("hnr", "dB", 2, &R::hnr, "Harmonics-to-noise ratio");
  columns.add_number("cpp", "dB", 2, &R::cpp, "Cepstral peak prominence");
  columns.add_number("cpps", "dB", 2, &R::cpps, "Smoothed cepstral peak prominence");
  columns.add_integer("cycles", &R::cycles, "The number of glottal cycles");
  columns.add_number("fitted", "", 3, &R::fitted,
                     "The fraction of cycles that the LF model explains. The columns that follow "
                     "are medians over cycles.");
  columns.append(make_cycle_columns(), &R::source);
  return columns;
}

ColumnList<FitRow> make_fit_columns() {
  using V = FitRow::Values;
  ColumnList<V> values;
  values.add_number("start", "s", 5, &V::start, "The first closure of the fitted segment");
  values.add_number("end", "s", 5, &V::end, "Its last closure");
  values.add_integer("periods", &V::periods, "The number of periods between them");
  values.add_integer("trend_terms", &V::trend_terms, "The number of Legendre terms in each period");
  using P = FormantPosterior;
  const auto add_formants = [&](const char* prefix, const char* suffix,
                                decltype(&V::formants) formants, Estimate P::* quantity,
                                double Estimate::* part, int decimals, const char* description) {
    for (std::size_t k = 0; k < kMaxFittedFormants; ++k) {
      values.add_number(
          name_formant_column(prefix, k, suffix), quantity == &P::amplitude ? "" : "Hz", decimals,
          [=](const V& row) { return (row.*formants)[k].*quantity.*part; }, description);
    }
  };
  constexpr int kDigits = ColumnInfo::kSignificantDigits;
  add_formants(
      "f", "", &V::formants, &P::frequency, &Estimate::value, 1,
      "Formant frequencies. One that the evidence does not support is empty, with all above it.");
  add_formants("b", "", &V::formants, &P::bandwidth, &Estimate::value, 1,
               "Bandwidths; 36.65 Hz is a decay of 1 dB/ms");
  add_formants("f", "_sd", &V::formants, &P::frequency, &Estimate::sd, 2,
               "Standard deviations of the frequencies, allowing for the glottal source");
  add_formants("b", "_sd", &V::formants, &P::bandwidth, &Estimate::sd, 2,
               "The same for the bandwidths");
  add_formants("amp", "", &V::formants, &P::amplitude, &Estimate::value, kDigits,
               "Each sinusoid's mean amplitude at the start of a period, in the sound's units");
  add_formants("amp", "_sd", &V::formants, &P::amplitude, &Estimate::sd, kDigits,
               "Their standard deviations");
  add_formants(
      "f", "_posterior_sd", &V::plain_posterior, &P::frequency, &Estimate::sd, 3,
      "The plain posterior's standard deviations, which are far too narrow on real voices");
  add_formants("b", "_posterior_sd", &V::plain_posterior, &P::bandwidth, &Estimate::sd, 3,
               "The same for the bandwidths");
  ColumnList<FitRow> columns;
  columns.append(values, &FitRow::values);
  columns.add_text("reason", &FitRow::reason, "Why there are no formants");
  return columns;
}

ColumnList<TractLength> make_length_columns() {
  ColumnList<TractLength> columns;
  columns.add_number("length_cm", "cm", 2, &TractLength::length_cm,
                     "The vocal tract's length, from the glottis to the lips");
  columns.add_number("length_sd", "cm", 2, &TractLength::sd, "Its standard deviation");
  columns.add_number("seconds", "s", 2, &TractLength::seconds,
                     "The voiced speech that went into the estimate");
  columns.add_text("reason", &TractLength::reason, "Why there is no length");
  return columns;
}

ColumnList<LengthFrame> make_length_frame_columns() {
  auto columns = start_frame_columns<LengthFrame>(kFrameStep);
  columns.add_number("length_cm", "cm", 2, &LengthFrame::length_cm,
                     "The vocal tract's length; empty unless the frame is voiced");
  columns.add_number("length_sd", "cm", 2, &LengthFrame::sd, "Its standard deviation");
  return columns;
}

ColumnList<SpeakerLength> make_speaker_length_columns() {
  ColumnList<SpeakerLength> columns;
  columns.add_text("speaker", &SpeakerLength::speaker, "As in the speakers table");
  columns.add_integer("files", &SpeakerLength::file_count, "The number of the speaker's files");
  columns.append(make_length_columns(), &SpeakerLength::length);
  return columns;
}

ColumnList<ShapeFrame> make_shape_columns() {
  auto columns = start_frame_columns<ShapeFrame>(kMotorStep);
  add_shape_columns(columns, std::mem_fn(&ShapeFrame::shape));
  for (Index k = 0; k < 3; ++k)
    columns.add_number(
        name_formant_column("f", k), "Hz", 1,
        [k](const ShapeFrame& frame) { return frame.formants[k]; }, "The shape's own formants");
  return columns;
}

ColumnList<ControlFrame> make_control_columns() {
  auto columns = start_frame_columns<ControlFrame>(kMotorStep);
  const auto add_formants = [&](Index first, Index end) {
    for (const auto& [suffix, field, description] :
         {std::tuple{"_target", &ControlFrame::target, "The planned formant"},
          {"", &ControlFrame::formants, "The formant of the articulators' position"},
          {"_heard", &ControlFrame::heard, "The auditory feedback, after its delay"}}) {
      for (Index k = first; k < end; ++k)
        columns.add_number(
            name_formant_column("f", k, suffix), "Hz", 1,
            [k, field](const ControlFrame& frame) { return (frame.*field)[k]; }, description);
    }
  };
  add_formants(0, 2);
  add_shape_columns(
      columns, [](const ControlFrame& frame) { return AreaPlant::compute_shape(frame.command); });
  add_formants(2, 3);
  return columns;
}

}  // namespace glottis
