#pragma once

#include <map>
#include <set>

#include "corpus/token_job.hpp"

namespace glottis {

/// Words have no class, so only `measure` reports classes.
enum class LabelClasses : bool { kOmitted, kIncluded };

/// Counts what a run on a corpus measured and skipped.
class CorpusSummary {
 public:
  /// `requested_labels` are those of the `TokenSelection`.
  explicit CorpusSummary(const std::vector<std::string>& requested_labels)
      : unmatched_labels_(requested_labels), has_requests_(!requested_labels.empty()) {}

  /// Call it before adding the file's tokens.
  void add_file(const LabelCounts& unselected_counts);
  /// `reason` says why values are missing, if any are.
  void add_token(const Token& token, const std::string& reason = {});

  /// Reports the summary, and each requested label that matched nothing.
  void report(const BatchListener& listener, LabelClasses classes) const;
  /// Warns if files seem to have been taken for speakers, which makes normalisation unreliable.
  void check_speaker_sizes(const BatchListener& listener) const;

 private:
  struct Speaker {
    std::string name;
    SpeakerSource source = SpeakerSource::kFile;
    Index file_count = 0;
    Index last_file = 0;
    Index vowel_count = 0;
  };

  [[nodiscard]] std::string describe_speakers() const;
  [[nodiscard]] std::string describe_tokens(LabelClasses classes) const;

  std::vector<std::string> unmatched_labels_;
  bool has_requests_;
  Index file_count_ = 0;
  std::map<std::string, Speaker> speakers_;  // By folded name.
  LabelCounts selected_counts_{};
  LabelCounts unselected_counts_{};
  Index overlap_count_ = 0;
  std::map<std::string, Index> unknown_labels_;
  std::map<std::string, Index> reasons_;
};

}  // namespace glottis
