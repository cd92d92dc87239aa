#include "glottis/corpus/corpus.hpp"

#include <algorithm>
#include <ranges>
#include <set>
#include <unordered_map>

#include "corpus/overlap.hpp"
#include "corpus/pairing.hpp"
#include "corpus/speaker_channels.hpp"
#include "corpus/speaker_names.hpp"
#include "io/speaker_table.hpp"
#include "io/text.hpp"
#include "io/time_base.hpp"

namespace glottis {
namespace {

// Seconds by which a TextGrid may be longer or shorter than its sound without a warning. Aligners
// round the duration, and some omit the last few frames.
constexpr double kMaxGridExcess = 0.05;
constexpr double kMaxGridShortfall = 0.25;

// Seconds to add to the grid's times to get the sound's. Warns if the two do not fit.
double find_grid_offset(const TextGrid& grid, const std::string& grid_path,
                        const FileContext& sound) {
  const double sound_duration = sound.reader.duration();
  const double grid_duration = grid.end - grid.start;
  // A sound that was extracted with its grid starts at 0 when it is saved, but the grid keeps its
  // times. A partial grid beside the whole sound needs no offset.
  const bool is_extracted =
      std::abs(grid_duration - sound_duration) < std::abs(grid.end - sound_duration) &&
      (grid.start > 0 || grid_duration < sound_duration + kMaxGridShortfall);
  const double origin = is_extracted ? grid.start : 0;
  const double decoder_offset = find_time_offset(sound.reader, grid.end - origin);
  // A decoder offset shows that the grid has exactly this sound's length in the other decoder.
  const double excess = decoder_offset != 0 ? 0 : grid.end - origin - sound_duration;
  if (excess > kMaxGridExcess || excess < -kMaxGridShortfall) {
    sound.notices.push_back(std::format(
        "{} is {} than its sound: it covers {:.3f} to {:.3f} s, and the sound lasts {:.3f} s; "
        "check "
        "that they belong together",
        grid_path, excess > 0 ? "longer" : "shorter", grid.start, grid.end, sound_duration));
  }
  return decoder_offset - origin;
}

// The phone tiers of the speakers that `selected_tiers` omit. Empty unless every selected tier
// belongs to the speaker of a phone tier.
std::vector<SpeakerTokens> find_other_tiers(const TextGrid& grid,
                                            std::span<const SpeakerTokens> selected_tiers) {
  std::vector<SpeakerTokens> tiers;
  try {
    tiers = find_tokens(grid);
  } catch (const Error&) {
    return {};  // The grid has no phone tier.
  }
  std::set<std::pair<std::string, int>> selected_speakers;
  for (const SpeakerTokens& tier : selected_tiers)
    selected_speakers.emplace(fold_text(tier.speaker), tier.occurrence);
  const std::size_t match_count = std::erase_if(tiers, [&](const SpeakerTokens& tier) {
    return selected_speakers.contains({fold_text(tier.speaker), tier.occurrence});
  });
  if (match_count < selected_speakers.size()) tiers.clear();
  return tiers;
}

// A sound's TextGrid, split by speaker.
struct SoundAnnotation {
  TextGrid grid;
  std::vector<SpeakerTokens> tiers;   // The selected ones first.
  std::vector<SpeakerName> speakers;  // One for each selected tier.
};

}  // namespace

struct Corpus::Implementation {
  Implementation(const Pairing& pairing, CorpusOptions corpus_options)
      : options(std::move(corpus_options)),
        sound_count(pairing.sounds.size()),
        namer(pairing, options.speaker_pattern) {
    for (const PairedSound& sound : pairing.sounds) {
      inputs.push_back(sound.input);
      grid_paths[sound.input.path] = sound.grid;
    }
    if (!options.speakers.empty()) table = SpeakerTable(options.speakers, inputs, options.encoding);
    for (const std::string& grid : pairing.unpaired_grids)
      inputs.push_back({.path = grid, .error_message = "it has no sound of the same name"});
  }

  [[nodiscard]] SoundAnnotation read_annotation(const std::string& sound) const {
    const std::string& grid_path = grid_paths.at(sound);
    require(!grid_path.empty(), "it has no TextGrid of the same name");
    SoundAnnotation annotation;
    annotation.grid = read_textgrid(grid_path, options.encoding);
    try {
      annotation.tiers = find_tokens(annotation.grid, options.selection);
    } catch (const Error& error) {
      throw Error(std::format("{}: {}", grid_path, error.what()));
    }
    std::vector<SpeakerTokens> other_tiers;
    if (!options.selection.tier.empty())
      other_tiers = find_other_tiers(annotation.grid, annotation.tiers);
    annotation.speakers =
        namer.name_speakers(sound, annotation.tiers, other_tiers, table.find_speakers(sound));
    std::ranges::move(other_tiers, std::back_inserter(annotation.tiers));
    return annotation;
  }

  // One for each selected tier: from the table, or else from the options, or else from the sound.
  [[nodiscard]] std::vector<int> assign_channels(const FileContext& sound,
                                                 const SoundAnnotation& annotation) const {
    std::vector<int> channels;
    std::vector<int> measured_channels;
    bool uses_table = false;
    for (const auto& [speaker, tier] : std::views::zip(annotation.speakers, annotation.tiers)) {
      const NamedSpeaker* row = table.find_speaker(sound.path, speaker.name);
      if (row == nullptr && !table.has_file_column())
        row = table.find_speaker(sound.path, tier.speaker);
      if (row == nullptr && !table.is_empty()) {
        sound.notices.push_back(
            std::format("the `speakers` table has no row for its speaker '{}'", speaker.name));
      }
      if (row != nullptr && row->channel != 0) {
        uses_table = true;
        channels.push_back(row->channel);
      } else if (sound.options.channel != 0) {
        channels.push_back(sound.channel);
      } else {
        if (measured_channels.empty()) {
          measured_channels = choose_speaker_channels(sound.reader, annotation.tiers, sound.channel,
                                                      sound.options.reserved_channel);
        }
        channels.push_back(measured_channels[channels.size()]);
      }
    }
    const std::set<int> used_channels(measured_channels.begin(), measured_channels.end());
    if (sound.competitor != 0 && used_channels.size() == 1 && !uses_table) {
      const int channel = *used_channels.begin();
      const ChannelChoice choice{
          .channel = channel,
          .competitor = channel == sound.competitor ? sound.channel : sound.competitor};
      sound.notices.push_back(choice.notice());
    }
    return channels;
  }

  CorpusOptions options;
  std::vector<Input> inputs;
  std::size_t sound_count;
  std::unordered_map<std::string, std::string> grid_paths;  // By the sound's path.
  SpeakerNamer namer;
  SpeakerTable table;
};

Corpus::Corpus(std::span<const std::string> paths, const CorpusOptions& options)
    : implementation_(std::make_shared<const Implementation>(pair_files(paths), options)) {}

const CorpusOptions& Corpus::get_options() const { return implementation_->options; }

const std::vector<Input>& Corpus::inputs() const { return implementation_->inputs; }

std::span<const Input> Corpus::sounds() const {
  return std::span(inputs()).first(implementation_->sound_count);
}

const std::string& Corpus::get_grid_path(const std::string& sound) const {
  return implementation_->grid_paths.at(sound);
}

std::vector<std::string> Corpus::speakers(const std::string& sound) const try {
  return implementation_->read_annotation(sound).speakers |
         std::views::transform(&SpeakerName::name) | std::ranges::to<std::vector>();
} catch (const Error&) {
  return {};  // `tokens` reports the cause.
}

std::vector<Token> Corpus::tokens(const FileContext& sound) const {
  const CorpusOptions& options = implementation_->options;
  SoundAnnotation annotation = implementation_->read_annotation(sound.path);
  const double time_offset = find_grid_offset(annotation.grid, get_grid_path(sound.path), sound);
  for (SpeakerTokens& tier : annotation.tiers) {
    for (Token& token : tier.tokens) token.time_offset = time_offset;
  }
  mark_overlaps(annotation.tiers);
  const std::vector<int> channels = implementation_->assign_channels(sound, annotation);

  // Absorbs the rounding error of adding `time_offset`.
  constexpr double kTimeTolerance = 1e-9;
  const TimeRange range = sound.options.range;
  std::vector<Token> tokens;
  for (auto&& [speaker, channel, tier] :
       std::views::zip(annotation.speakers, channels, annotation.tiers)) {
    for (const std::string& notice : tier.notices)
      sound.notices.push_back(std::format("{}: {}", get_grid_path(sound.path), notice));
    if (!options.speaker_pattern.empty() &&
        (speaker.source == SpeakerSource::kDirectory || speaker.source == SpeakerSource::kFile)) {
      sound.notices.push_back(std::format(
          "`speaker_pattern` does not name the speaker of its tier '{}', who is named '{}' instead",
          tier.tier_name, speaker.name));
    }
    for (Token& token : tier.tokens) {
      if ((range.start > 0 && token.times.start + time_offset < range.start - kTimeTolerance) ||
          token.times.end + time_offset > range.end + kTimeTolerance)
        continue;
      token.speaker = speaker.name;
      token.speaker_source = speaker.source;
      token.channel = channel;
      tokens.push_back(std::move(token));
    }
  }
  if (std::ranges::none_of(tokens, &Token::is_selected)) {
    sound.notices.emplace_back(!options.selection.labels.empty()
                                   ? "no interval has a label in `labels`"
                               : options.selection.vowels_only
                                   ? "no interval is labelled as a vowel; `labels` selects others"
                                   : "no interval has a label");
  }
  std::ranges::stable_sort(tokens, {}, [](const Token& token) { return token.times.start; });
  return tokens;
}

}  // namespace glottis
