#include "corpus/token_job.hpp"

#include <set>

namespace glottis {

TokenPlan plan_tokens(const Corpus& corpus, const FileContext& file, bool includes_vowels) {
  TokenPlan plan;
  std::set<int> channels;
  for (Token& token : corpus.tokens(file)) {
    if (!token.is_selected) ++plan.unselected_counts[std::to_underlying(token.label_class)];
    if (!token.is_selected && !(includes_vowels && token.label_class == LabelClass::kVowel))
      continue;
    channels.insert(token.channel);
    plan.tokens.push_back(std::move(token));
  }
  if (channels.empty()) channels.insert(file.channel);
  plan.channels.assign(channels.begin(), channels.end());
  return plan;
}

void attach_corpus(Job& job, const std::shared_ptr<const Corpus>& corpus) {
  job.list_inputs = [corpus](const std::string& sound) {
    return std::vector{corpus->get_grid_path(sound)};
  };
  job.list_speakers = [corpus](const std::string& sound) { return corpus->speakers(sound); };
}

ColumnList<Token> make_token_columns(std::string_view time_prefix) {
  ColumnList<Token> columns;
  columns.add_text("speaker", &Token::speaker, "The speaker's name");
  columns.add_text("word", &Token::word, "The word that contains the interval");
  columns.add_text("label", &Token::label, "The interval's label");
  columns.add_number(
      std::string(time_prefix) + "start", "s", 6,
      [](const Token& token) { return token.times.start; }, "The interval's times in the TextGrid");
  columns.add_number(
      std::string(time_prefix) + "end", "s", 6, [](const Token& token) { return token.times.end; },
      "The interval's times in the TextGrid");
  return columns;
}

}  // namespace glottis
