#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "glottis/armax/source.hpp"
#include "glottis/formants/frame.hpp"
#include "glottis/pitch/closures.hpp"

namespace glottis {

struct PitchedSpeech;

/// What holds for a whole recording, whatever time range is analysed.
struct RecordingInfo {
  int sample_rate = 0;
  Index sample_count = 0;
  int channel = 0;  ///< The file's channel that is analysed, from 1; 0 for samples in memory.

  [[nodiscard]] double get_duration() const {
    return static_cast<double>(sample_count) / sample_rate;
  }
};

/// Your own weights for each stage. An empty one stands for the built-in weights.
struct ModelSet {
  std::optional<Mlp> pitch;
  std::optional<Mlp> formants;
  std::optional<Mlp> closures;
  std::optional<Mlp> source;
};

/// Where the glottal closure instants come from. `marks` take precedence over `method`.
struct GciSource {
  ClosureMethod method = ClosureMethod::kNetwork;
  std::optional<ClosureMarks> marks;
};

/// How an `AnalysisContext` computes its stages.
struct StageOptions {
  ModelSet models;
  GciSource gci;
  SourceMethod source_method = SourceMethod::kDefault;
  InverseFiltering inverse_filtering = InverseFiltering::kDefault;
};

/// Formants and GCIs depend on pitch, and cycles on all three.
enum class Stage : std::uint8_t { kPitch, kFormants, kGci, kCycles };

/// Seconds of sound on either side that `stage` and its dependencies need. Throws if `options` are
/// invalid for them.
GLOTTIS_API double compute_overlap_seconds(Stage stage, const StageOptions& options);

/// One chunk of a recording. Each stage is computed on first use, and at most once. Its results
/// cover the overlap too, and their times count from the chunk's origin.
class GLOTTIS_API AnalysisContext {
 public:
  /// `samples` are those of `chunk`. They and `options` must outlive the context.
  AnalysisContext(SignalView samples, const Chunk& chunk, const RecordingInfo& recording,
                  const StageOptions& options);
  AnalysisContext(const AnalysisContext&) = delete;
  AnalysisContext& operator=(const AnalysisContext&) = delete;
  ~AnalysisContext();

  [[nodiscard]] SignalView get_samples() const { return samples_; }
  [[nodiscard]] const Chunk& get_chunk() const { return chunk_; }
  [[nodiscard]] const RecordingInfo& get_recording() const { return recording_; }

  /// The samples at 16 and 8 kHz, with their pitch.
  const PitchedSpeech& get_speech();
  std::span<const PitchFrame> get_pitch();
  std::span<const FormantFrame> get_formants(PoleRefinement refinement = PoleRefinement::kOn);
  std::span<const double> get_gci_times();
  std::span<const SourceCycle> get_cycles();
  /// The glottal flow over the output range, at the recording's sample rate.
  const Signal& get_flow();

  /// The 10 ms `frames` of a stage over the output range, `step` apart and in the recording's time.
  template <class Frame>
  [[nodiscard]] std::vector<Frame> resample_frames(std::span<const Frame> frames,
                                                   double step = kFrameStep) const {
    return glottis::resample_frames(frames, chunk_, samples_, {step});
  }

 private:
  struct Cache;

  float get_polarity();
  std::span<const double> get_network_gci_times();

  SignalView samples_;
  Chunk chunk_;
  RecordingInfo recording_;
  const StageOptions& options_;
  std::unique_ptr<Cache> cache_;
};

}  // namespace glottis
