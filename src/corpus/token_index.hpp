#pragma once

#include <expected>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "glottis/corpus/tokens.hpp"

namespace glottis {

/// How a table's row names a token. Whatever the row does not give is empty or absent.
struct TokenKey {
  std::string id;
  std::string speaker;
  std::string label;
  double time = kAbsent;  ///< Any time inside the token.
  TimeRange times{.start = kAbsent, .end = kAbsent};

  /// Whether `times` equal `token_times`, to two decimals.
  [[nodiscard]] bool has_boundaries(TimeRange token_times) const;
};

/// Whether a table's `cell` is empty or holds `text`, allowing for a spreadsheet's changes.
bool is_compatible_text(const std::string& cell, const std::string& text);

/// Finds the tokens of one file by `TokenKey`, in logarithmic time.
class TokenIndex {
 public:
  /// Uses the `id`, `speaker` and `times` of each token, and its `label` or `vowel`. The tokens
  /// must outlive the index.
  TokenIndex(std::string file, std::vector<const Token*> tokens);

  /// The index of the one token that `key` names, or a message that says why there is none. The
  /// label only selects among overlapping tokens; `has_label` checks it.
  [[nodiscard]] std::expected<std::size_t, std::string> find_token(const TokenKey& key) const;

  [[nodiscard]] bool has_label(std::size_t index, const TokenKey& key) const;

 private:
  [[nodiscard]] std::vector<std::size_t> find_tokens_at(double time) const;
  [[nodiscard]] std::expected<std::size_t, std::string> find_by_time(const TokenKey& key) const;
  [[nodiscard]] bool has_speaker(std::size_t index, const TokenKey& key) const;

  std::string file_;
  std::vector<const Token*> tokens_;
  std::map<std::string, std::size_t> index_by_id_;
  std::set<std::string> folded_speakers_;
  /// A partition of the tokens into sequences that ascend in time without overlap.
  std::vector<std::vector<std::size_t>> sequences_;
};

}  // namespace glottis
