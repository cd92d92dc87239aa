#pragma once

#include <span>
#include <vector>

#include "glottis/corpus/tokens.hpp"
#include "glottis/io/sound_file.hpp"

namespace glottis {

/// For each tier, the channel on which its speaker is loudest relative to the rest of that channel,
/// so that the channels' gains do not matter. It is `default_channel` unless another is clearly
/// better, and never `reserved_channel`. Channels count from 1. The tokens' `overlap` and
/// `time_offset` must be set.
std::vector<int> choose_speaker_channels(SoundReader& reader, std::span<const SpeakerTokens> tiers,
                                         int default_channel, int reserved_channel);

}  // namespace glottis
