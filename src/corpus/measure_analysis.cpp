#include "corpus/measure_analysis.hpp"

#include <ranges>

namespace glottis {
namespace {

// As `step` interpolates in `track_formants`.
FormantFrame interpolate_track(const MeasureAnalysis::State& state, double time) {
  const auto& track = state.track;
  if (track.empty() || time < 0 || time >= state.recording.get_duration()) return {};
  const double position = std::clamp((time - track.front().formants.time) * kFrameRate + 1e-9, 0.0,
                                     static_cast<double>(track.size() - 1));
  const auto before = static_cast<std::size_t>(position);
  return FormantFrame::interpolate(track[before].formants,
                                   track[std::min(before + 1, track.size() - 1)].formants,
                                   position - std::floor(position));
}

// F(x) ≈ c0 + Σ ck·cos(kπx), from x = 0 at 20% of `times` to x = 1 at 80%.
std::vector<double> compute_dct(const MeasureAnalysis::State& state, TimeRange times, int count) {
  constexpr int kSampleCount = 20;
  std::vector<double> coefficients(kMeasuredFormants * count);
  for (int n = 0; n < kSampleCount && count > 0; ++n) {
    const double x = (n + 0.5) / kSampleCount;
    const FormantFrame frame =
        interpolate_track(state, std::lerp(times.start, times.end, 0.2 + 0.6 * x));
    for (int k = 0; k < count; ++k) {
      const double weight = (k == 0 ? 1 : 2) * std::cos(k * kPi * x) / kSampleCount;
      for (std::size_t formant = 0; formant < kMeasuredFormants; ++formant)
        coefficients[formant * count + k] += weight * frame.formants[formant].frequency;
    }
  }
  return coefficients;
}

std::string explain_missing_values(const MeasuredToken& row, TimeRange times, double duration) {
  const auto count_absent = [&](std::size_t formant) {
    return std::ranges::count_if(
        row.points, [&](auto& point) { return !is_present(point.formants[formant].frequency); });
  };
  if (count_absent(0) == 0)
    return count_absent(kMeasuredFormants - 1) > 0 ? "a formant lies above the recording's band"
                                                   : "";
  if (times.start < 0 || times.end > duration) return "it lies outside the sound";
  return count_absent(0) == std::ssize(kTokenPoints) ? "no speech is heard in it"
                                                     : "no speech is heard in part of it";
}

MeasuredToken read_token(const MeasureAnalysis::State& state, const Token& token, int dct_count) {
  const TimeRange times = locate_token(token).times;
  MeasuredToken row{.token = token, .dct = compute_dct(state, times, dct_count)};
  for (std::size_t point = 0; point < kTokenPoints.size(); ++point)
    row.points[point] =
        interpolate_track(state, std::lerp(times.start, times.end, kTokenPoints[point] / 100.0));
  const auto get_time = [](const MeasureAnalysis::TrackFrame& frame) {
    return frame.formants.time;
  };
  for (auto frame = std::ranges::lower_bound(state.track, times.start, {}, get_time);
       frame != state.track.end() && get_time(*frame) < times.end; ++frame)
    row.length.add(frame->length, frame->formants);
  row.reason = explain_missing_values(row, times, state.recording.get_duration());
  return row;
}

}  // namespace

MeasureAnalysis::MeasureAnalysis(std::vector<Token> tokens, const MeasureOptions& options)
    : tokens_(std::move(tokens)), dct_count_(options.dct) {
  std::vector<Interval> intervals;
  for (const Token& token : tokens_) {
    if (token.is_selected) intervals.push_back(locate_token(token));
  }
  if (options.voice) voice_.emplace(VoiceAnalysis(), intervals);
  if (options.fit) fit_.emplace(IntervalFitAnalysis({}), intervals);
}

double MeasureAnalysis::get_overlap_seconds(const StageOptions& stages) const {
  return std::max({compute_overlap_seconds(Stage::kFormants, stages),
                   voice_ ? voice_->get_overlap_seconds(stages) : 0,
                   fit_ ? fit_->get_overlap_seconds(stages) : 0});
}

MeasureAnalysis::Partial MeasureAnalysis::map(AnalysisContext& context) const {
  Partial partial{.recording = context.get_recording()};
  const std::vector<FormantFrame> frames = context.resample_frames(context.get_formants());
  const std::vector<LengthFrame> lengths = LengthFrameAnalysis({}).estimate_lengths(frames);
  partial.frames.reserve(frames.size());
  for (std::size_t n = 0; n < frames.size(); ++n)
    partial.frames.push_back({.formants = frames[n], .length = lengths[n]});
  if (voice_) partial.voice = voice_->map(context);
  if (fit_) partial.fit = fit_->map(context);
  return partial;
}

std::vector<MeasuredToken> MeasureAnalysis::reduce(State& state, const Partial& partial) const {
  if (partial.recording.channel != state.recording.channel) start_channel(state, partial.recording);
  state.track.insert(state.track.end(), partial.frames.begin(), partial.frames.end());
  if (!partial.frames.empty()) read_tokens_until(state, partial.frames.back().formants.time);
  if (voice_) voice_->reduce(state.voice, partial.voice);
  if (fit_) fit_->reduce(state.fit, partial.fit);
  return {};
}

std::vector<MeasuredToken> MeasureAnalysis::finish(State& state, const Recording& recording) const {
  if (state.rows.empty()) {  // The sound has no samples, and so no chunks.
    for (const Token& token : tokens_)
      state.rows.push_back(read_token({.recording = recording.info}, token, dct_count_));
  }
  read_tokens_until(state, HUGE_VAL);
  const auto reports = voice_ ? voice_->finish(state.voice, recording) : std::vector<VoiceReport>();
  const auto fits = fit_ ? fit_->finish(state.fit, recording) : std::vector<FitRow>();
  std::size_t index = 0;
  for (MeasuredToken& row : state.rows) {
    if (!row.token.is_selected) continue;
    if (voice_) row.voice = reports[index];
    if (fit_) row.fit.emplace(fits[index]).shift(-row.token.time_offset);
    ++index;
  }
  return std::move(state.rows);
}

void MeasureAnalysis::start_channel(State& state, const RecordingInfo& recording) const {
  state.rows.resize(tokens_.size());
  read_tokens_until(state, HUGE_VAL);
  state.track.clear();
  state.recording = recording;
  state.next_index = 0;
}

void MeasureAnalysis::read_tokens_until(State& state, double time) const {
  for (std::size_t& index = state.next_index; index < tokens_.size(); ++index) {
    if (tokens_[index].channel != state.recording.channel) continue;
    const TimeRange times = locate_token(tokens_[index]).times;
    if (times.end > time) {
      time = std::min(time, times.start);
      break;
    }
    state.rows[index] = read_token(state, tokens_[index], dct_count_);
  }
  while (state.track.size() > 1 && state.track[1].formants.time < time) state.track.pop_front();
}

}  // namespace glottis
