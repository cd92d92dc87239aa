#pragma once

#include <deque>

#include "analysis/voice_analysis.hpp"
#include "corpus/measured_token.hpp"

namespace glottis {

/// Measures a file's tokens. It reads each off the formant track once the track has passed it, so
/// that only a short part of the track is in memory.
class MeasureAnalysis {
 public:
  using Row = MeasuredToken;

  struct TrackFrame {
    FormantFrame formants;
    LengthFrame length;
  };

  struct Partial {
    RecordingInfo recording;
    std::vector<TrackFrame> frames;
    IntervalAnalysis<VoiceAnalysis>::Partial voice;
    IntervalAnalysis<IntervalFitAnalysis>::Partial fit;
  };

  struct State {
    std::vector<MeasuredToken> rows;  ///< One for each token.
    RecordingInfo recording;          ///< Of the channel that is being reduced.
    std::deque<TrackFrame> track;
    std::size_t next_index = 0;  ///< The channel's first token that has not been read.
    IntervalAnalysis<VoiceAnalysis>::State voice;
    IntervalAnalysis<IntervalFitAnalysis>::State fit;
  };

  /// `tokens` are in order of time. Only the selected ones get a voice report and a fit.
  MeasureAnalysis(std::vector<Token> tokens, const MeasureOptions& options);

  [[nodiscard]] double get_overlap_seconds(const StageOptions& stages) const;
  Partial map(AnalysisContext& context) const;
  std::vector<Row> reduce(State& state, const Partial& partial) const;
  std::vector<Row> finish(State& state, const Recording& recording) const;

 private:
  void start_channel(State& state, const RecordingInfo& recording) const;
  void read_tokens_until(State& state, double time) const;

  std::vector<Token> tokens_;
  int dct_count_;
  std::optional<IntervalAnalysis<VoiceAnalysis>> voice_;
  std::optional<IntervalAnalysis<IntervalFitAnalysis>> fit_;
};

}  // namespace glottis
