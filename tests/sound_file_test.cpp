#include <sndfile.h>

#include <bit>
#include <fstream>

#include "glottis/io/paths.hpp"
#include "glottis/io/read_sound.hpp"
#include "io/channel_statistics.hpp"
#include "io/chunk_reader.hpp"
#include "io/time_base.hpp"
#include "support/support.hpp"
#include "support/test_speech.hpp"

namespace glottis::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;

constexpr int kWav16 = SF_FORMAT_WAV | SF_FORMAT_PCM_16;
constexpr int kAiff16 = SF_FORMAT_AIFF | SF_FORMAT_PCM_16;
constexpr int kAu16 = SF_FORMAT_AU | SF_FORMAT_PCM_16;
constexpr int kCaf16 = SF_FORMAT_CAF | SF_FORMAT_PCM_16;
constexpr int kRf64 = SF_FORMAT_RF64 | SF_FORMAT_PCM_24;
constexpr int kWave64 = SF_FORMAT_W64 | SF_FORMAT_PCM_32;
constexpr int kSphere = SF_FORMAT_NIST | SF_FORMAT_PCM_16;
constexpr int kFlac = SF_FORMAT_FLAC | SF_FORMAT_PCM_24;
constexpr int kVorbis = SF_FORMAT_OGG | SF_FORMAT_VORBIS;
constexpr int kOpus = SF_FORMAT_OGG | SF_FORMAT_OPUS;
constexpr int kMp3 = SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III;
constexpr std::array kLosslessFormats{
    kWav16, SF_FORMAT_WAVEX | SF_FORMAT_DOUBLE, kRf64, kWave64, kAiff16, kAu16, kCaf16, kSphere,
    kFlac};
constexpr std::array kLossyFormats{kVorbis, kOpus, kMp3};

std::vector<int> get_all_formats() {
  std::vector<int> formats(kLosslessFormats.begin(), kLosslessFormats.end());
  formats.insert(formats.end(), kLossyFormats.begin(), kLossyFormats.end());
  return formats;
}

Eigen::ArrayXf make_speech(std::uint64_t seed, double seconds = 3) {
  const Eigen::ArrayXf samples = make_test_speech(seed, seconds).samples;
  return 0.5F * samples / samples.abs().maxCoeff();
}

Eigen::ArrayXXf make_stereo(const Eigen::ArrayXf& left, const Eigen::ArrayXf& right) {
  Eigen::ArrayXXf channels(left.size(), 2);
  channels << left, right;
  return channels;
}

std::string encode_integer(std::uint64_t value, std::size_t width = 4) {
  std::string bytes;
  for (std::size_t n = 0; n < width; ++n) bytes += static_cast<char>(value >> (8 * n));
  return bytes;
}

std::string make_chunk(const std::string& id, const std::string& body, std::uint32_t stated_size) {
  return id + encode_integer(stated_size) + body;
}

std::string make_chunk(const std::string& id, const std::string& body) {
  return make_chunk(id, body, body.size());
}

std::string make_id3_tag() { return std::string("ID3\3\0\0\0\0\1\0", 10) + std::string(128, '\0'); }

// Removes the first frame, which holds the length tag.
std::string remove_length_tag(const std::string& mp3) {
  return mp3.substr(mp3.find(mp3.substr(0, 2), mp3.find("LAME") + 36));
}

class SoundFiles : public testing::Test {
 protected:
  // `channels` has one column for each channel.
  std::string encode(const Eigen::ArrayXXf& channels, int format, int sample_rate = 16000) {
    const fs::path path = directory_ / "encoded";
    SF_INFO info{
        .samplerate = sample_rate, .channels = static_cast<int>(channels.cols()), .format = format};
    SNDFILE* file = sf_open(path.c_str(), SFM_WRITE, &info);
    require(file != nullptr, "libsndfile cannot write format {:x}", format);
    const Eigen::ArrayXXf interleaved = channels.transpose();
    sf_writef_float(file, interleaved.data(), channels.rows());
    sf_close(file);
    return read_bytes(path);
  }

  fs::path save(const std::string& bytes, const std::string& name = "sound") {
    return directory_.write(name, bytes);
  }

  Eigen::ArrayXf decode(const std::string& bytes, const std::string& name = "sound") {
    return read_sound(save(bytes, name)).samples;
  }

  // The error from opening alone, as when only the start of a file is analysed.
  std::string get_open_error(const std::string& bytes, const std::string& name = "sound") try {
    const SoundReader reader(save(bytes, name));
    return "no error";
  } catch (const Error& error) {
    return error.what();
  }

  // The chosen channel and its competitor.
  std::pair<int, int> choose(const Eigen::ArrayXf& left, const Eigen::ArrayXf& right,
                             int reserved_channel = 0) {
    SoundReader reader(save(encode(make_stereo(left, right), SF_FORMAT_WAV | SF_FORMAT_FLOAT)));
    const ChannelChoice choice = choose_channel(reader, reserved_channel);
    return {choice.channel, choice.competitor};
  }

  TemporaryDirectory directory_;
  const Eigen::ArrayXf speech_ = make_speech(1);
};

using Channels = SoundFiles;
using testing::HasSubstr;

bool are_identical(const Eigen::ArrayXf& a, const Eigen::ArrayXf& b) {
  return a.size() == b.size() && (a == b).all();
}

TEST_F(SoundFiles, LosslessFormatsGiveTheSameSamples) {
  for (const int format : kLosslessFormats) {
    const Eigen::ArrayXf actual = decode(encode(speech_, format));
    ASSERT_EQ(actual.size(), speech_.size());
    EXPECT_LT((actual - speech_).abs().maxCoeff(), 1e-4) << std::hex << format;
  }
  for (const char* name : {"a.wav", "a.FLAC", "a.aiff"}) {
    write_sound(directory_ / name, Signal{.samples = speech_, .rate = 44100});
    EXPECT_LT((read_sound(directory_ / name).samples - speech_).abs().maxCoeff(), 1e-6) << name;
    write_sound(directory_ / name, Signal{.samples = {}, .rate = 44100});
    EXPECT_EQ(read_sound(directory_ / name).size(), 0) << name;
  }
}

TEST_F(SoundFiles, NamesAndId3TagsDoNotAffectDecoding) {
  for (const int format : get_all_formats()) {
    const std::string bytes = encode(speech_, format);
    const Eigen::ArrayXf expected = decode(bytes);
    ASSERT_EQ(expected.size(), speech_.size()) << std::hex << format;
    // The AppleDouble file that macOS writes beside a file on a foreign file system.
    save(std::string("\0\5\26\7\0\2\0\0Mac OS X", 16) + std::string(4080, '\0'), "._a.mp3");
    EXPECT_TRUE(are_identical(decode(bytes, "a.mp3"), expected)) << std::hex << format;
    EXPECT_TRUE(are_identical(decode(make_id3_tag() + bytes, "a.au"), expected))
        << std::hex << format;
  }
}

TEST_F(SoundFiles, TruncationIsReportedInEveryFormat) {
  for (const int format : get_all_formats()) {
    const std::string bytes = encode(make_stereo(speech_, speech_), format);
    EXPECT_THAT([&] { decode(bytes.substr(0, bytes.size() * 3 / 4)); }, fails_with("truncated"))
        << std::hex << format;
  }
  const std::string sphere = encode(make_stereo(speech_, speech_), kSphere);
  EXPECT_THAT(get_open_error(sphere.substr(0, 1024 + 2 * speech_.size())), HasSubstr("truncated"));
  for (const int format : {kVorbis, kOpus}) {
    const std::string bytes = encode(speech_, format);
    EXPECT_THAT(get_open_error(bytes.substr(0, bytes.rfind("OggS"))), HasSubstr("truncated"));
  }
}

TEST_F(SoundFiles, ConcatenationIsReportedInEveryFormat) {
  for (const int format : get_all_formats()) {
    const std::string first = encode(speech_, format);
    for (const std::string& second : {first, encode(make_speech(2, 1), format)})
      EXPECT_THAT(get_open_error(first + second), HasSubstr("concatenated")) << std::hex << format;
  }
  const std::string large = encode(0.1F * noise(1'000'000, 1), kFlac);
  ASSERT_GT(large.size(), 1U << 21U);
  EXPECT_EQ(SoundReader(save(encode(0.1F * noise(2'000'000, 1), kFlac))).size(), 2'000'000);
  EXPECT_THAT(get_open_error(large + large), HasSubstr("concatenated"));
}

TEST_F(SoundFiles, ZeroAndPlaceholderSizesAreReadToTheEnd) {
  struct SizeField {
    int format;
    std::string chunk_id;
    std::size_t offset;  // From the chunk's identifier.
    std::size_t width;
  };
  for (const auto& [format, chunk_id, offset, width] :
       std::vector<SizeField>{{.format = kWav16, .chunk_id = "data", .offset = 4, .width = 4},
                              {.format = SF_FORMAT_WAVEX | SF_FORMAT_FLOAT,
                               .chunk_id = "data",
                               .offset = 4,
                               .width = 4},
                              {.format = SF_FORMAT_WAV | SF_FORMAT_IMA_ADPCM,
                               .chunk_id = "data",
                               .offset = 4,
                               .width = 4},
                              {.format = kRf64, .chunk_id = "ds64", .offset = 16, .width = 8},
                              {.format = kWave64, .chunk_id = "data", .offset = 16, .width = 8},
                              {.format = kAiff16, .chunk_id = "SSND", .offset = 4, .width = 4},
                              {.format = kCaf16, .chunk_id = "data", .offset = 4, .width = 8},
                              {.format = kAu16, .chunk_id = ".snd", .offset = 8, .width = 4}}) {
    std::string bytes = encode(speech_, format);
    const Eigen::ArrayXf expected = decode(bytes);
    for (const char fill : {'\0', '\xFF'}) {
      bytes.replace(bytes.find(chunk_id) + offset, width, width, fill);
      if (bytes.starts_with("RIFF") || bytes.starts_with("FORM")) bytes.replace(4, 4, 4, fill);
      EXPECT_TRUE(are_identical(decode(bytes), expected)) << std::hex << format << ' ' << +fill;
    }
  }
}

TEST_F(SoundFiles, FlacIsReadPastAnUnknownOrStaleLength) {
  std::string bytes = encode(speech_, kFlac);
  const Eigen::ArrayXf expected = decode(bytes);
  for (const char thousands : {'\0', '\x10'}) {
    bytes.replace(22, 4, std::string{'\0', '\0', thousands, '\0'});
    EXPECT_TRUE(are_identical(decode(bytes), expected));
  }
}

TEST_F(SoundFiles, WavOverFourGibibytesIsReadWhole) {
  constexpr std::uint64_t kGibibyte = 1ULL << 30U;
  const std::string plain = encode(speech_, kWav16);
  const Eigen::ArrayXf expected = decode(plain);
  // The sizes that sox and ffmpeg write to a pipe, and a size modulo 2^32.
  for (const auto& [stated_size, size] : {std::pair{0x7FFFF000U, 3 * kGibibyte},
                                          {0xFFFFFFFFU, 5 * kGibibyte},
                                          {0x7FFFF000U, 5 * kGibibyte},
                                          {1'000'000U, 4 * kGibibyte + 1'000'000}}) {
    const fs::path path = save(plain.substr(0, 40) + encode_integer(stated_size));
    fs::resize_file(path, 44 + size - 2 * speech_.size());  // A sparse file.
    std::ofstream(path, std::ios::binary | std::ios::app) << plain.substr(44);
    SoundReader reader = SoundReader(path).reopen();
    ASSERT_EQ(reader.size(), size / 2);
    Eigen::ArrayXf actual(expected.size());
    reader.seek(reader.size() - actual.size());
    ASSERT_EQ(reader.read_channel(1, as_span(actual)), actual.size());
    EXPECT_TRUE(are_identical(actual, expected));
  }
}

TEST_F(SoundFiles, WavLengthIsCheckedAmongMetadata) {
  const std::string plain = encode(speech_.head(8000), kWav16);
  const std::string samples = plain.substr(44);
  const std::string notes = make_chunk("LIST", "INFO" + make_chunk("ICMT", std::string(1900, 'c')));
  const auto make_wav = [&](const std::string& chunks) {
    return make_chunk("RIFF", plain.substr(8, 28) + notes + chunks);
  };
  for (const std::string& trailer :
       {notes, make_chunk("id3 ", std::string(30000, 'x')), std::string(4000, '\0')})
    EXPECT_EQ(decode(make_wav(make_chunk("data", samples) + trailer)).size(), 8000);
  EXPECT_EQ(decode(make_wav(make_chunk("data", "") + notes)).size(), 0);
  EXPECT_THAT(get_open_error(make_wav(make_chunk("data", samples, 32000))), HasSubstr("truncated"));
  EXPECT_THAT(get_open_error(make_wav(make_chunk("data", samples, 8000))),
              HasSubstr("more than its header"));
}

TEST_F(SoundFiles, Mp3WithoutALengthTagIsReadWhole) {
  constexpr Index kCodecDelay = 1105;
  // The first frames have the highest bit rate, so an estimate from them is too short.
  Eigen::ArrayXf samples = 0.1F * speech_;
  samples.head(2000) = 0.2F * noise(2000, 1);
  for (const int sample_rate : {8000, 16000, 44100}) {
    const std::string tagged = encode(samples, kMp3, sample_rate);
    const Eigen::ArrayXf expected = decode(tagged);
    const std::string frames = remove_length_tag(tagged);
    const std::string format = encode_integer(0x55, 2) + encode_integer(1, 2) +
                               encode_integer(sample_rate) + std::string(8, '\0');
    const std::string wav =
        make_chunk("RIFF", "WAVE" + make_chunk("fmt ", format) + make_chunk("data", frames));
    for (const std::string& bytes :
         {frames, wav,
          make_id3_tag().append(999, '\0').append(frames).append("TAG").append(125, ' ')}) {
      const Eigen::ArrayXf actual = decode(bytes);
      ASSERT_GE(actual.size(), kCodecDelay + expected.size());
      EXPECT_LT(actual.size(), kCodecDelay + expected.size() + 2 * 1152);
      EXPECT_LT((actual.segment(kCodecDelay, expected.size()) - expected).abs().maxCoeff(), 1e-5);
    }
    EXPECT_EQ(decode(std::string(frames).append(make_id3_tag()).append(frames)).size(),
              2 * decode(frames).size());
  }
}

TEST_F(SoundFiles, Mp3WhoseFormatChangesIsRefused) {
  const std::string first = remove_length_tag(encode(speech_, kMp3));
  EXPECT_THAT(get_open_error(first + remove_length_tag(encode(speech_, kMp3, 44100))),
              HasSubstr("sample rate 16000 to 44100 Hz"));
  EXPECT_THAT(get_open_error(first + encode(make_stereo(speech_, speech_), kMp3)),
              HasSubstr("channel count 1 to 2"));
}

TEST_F(SoundFiles, ZeroedBlocksInLossyFormatsAreReportedOnOpening) {
  const Eigen::ArrayXf samples = speech_.replicate(4, 1);
  const std::string mp3 = encode(samples, kMp3);
  for (const std::string& intact :
       {encode(samples, kVorbis), encode(samples, kOpus), mp3, remove_length_tag(mp3)}) {
    ASSERT_GT(intact.size(), 20000);
    for (std::size_t offset = 100; offset + 6000 < intact.size(); offset += 1777) {
      const std::string damaged = std::string(intact).replace(offset, 4096, 4096, '\0');
      EXPECT_THAT(get_open_error(damaged, "a.mp3"), HasSubstr("damaged")) << offset;
    }
  }
  std::string ogg = encode(samples, kOpus);
  const std::size_t page = ogg.find("OggS", ogg.size() / 2);
  ogg.erase(page, ogg.find("OggS", page + 1) - page);
  EXPECT_THAT(get_open_error(ogg), HasSubstr("pages are missing"));
}

TEST_F(SoundFiles, HeaderlessPcmIsRefused) {
  const std::string samples = encode(speech_, kWav16).substr(44);
  // The first sample may look like the start of an MPEG frame.
  for (const std::string& bytes : {samples, "\xFF\xFB\x90\x01" + samples}) {
    for (const char* name : {"a.snd", "a.au", "a.wav"})
      EXPECT_THAT(get_open_error(bytes, name), HasSubstr("not a readable sound file")) << name;
  }
  EXPECT_EQ(decode(samples, "a.vox").size(), 2 * samples.size());
}

TEST_F(SoundFiles, GridsOnPraatsMp3DecodingGetItsOffset) {
  // The lengths and delays are Praat 6.3's for these encodings, in samples.
  struct PraatDecoding {
    int sample_rate;
    Index size;
    Index tagged_size;
    Index tagged_delay;
    Index untagged_size;
  };
  for (const PraatDecoding& praat : {PraatDecoding{.sample_rate = 44100,
                                                   .size = 48510,
                                                   .tagged_size = 50063,
                                                   .tagged_delay = 1632,
                                                   .untagged_size = 48911},
                                     PraatDecoding{.sample_rate = 16000,
                                                   .size = 20000,
                                                   .tagged_size = 20687,
                                                   .tagged_delay = 1056,
                                                   .untagged_size = 20111},
                                     PraatDecoding{.sample_rate = 8000,
                                                   .size = 12345,
                                                   .tagged_size = 13199,
                                                   .tagged_delay = 1056,
                                                   .untagged_size = 12623}}) {
    const double rate = praat.sample_rate;
    const Eigen::ArrayXf samples = 0.1F * noise(praat.size, 1);
    const auto find_offset = [&](const std::string& bytes, Index grid_size) {
      return std::lround(find_time_offset(SoundReader(save(bytes)), grid_size / rate) * rate);
    };
    const std::string tagged = encode(samples, kMp3, praat.sample_rate);
    const std::string untagged = remove_length_tag(tagged);
    EXPECT_EQ(find_offset(tagged, praat.tagged_size), -praat.tagged_delay);
    EXPECT_EQ(find_offset(untagged, praat.untagged_size), 625);
    // With an ID3v1 tag after it, Praat also decodes the last frame.
    const Index frame_size = praat.tagged_size - praat.untagged_size;
    EXPECT_EQ(find_offset(tagged + "TAG" + std::string(125, ' '), praat.tagged_size + frame_size),
              -praat.tagged_delay);
    EXPECT_EQ(find_offset(tagged, praat.size), 0);
    EXPECT_EQ(find_offset(tagged, praat.size / 2), 0);
    EXPECT_EQ(find_offset(untagged, decode(untagged).size()), 0);
    EXPECT_EQ(find_offset(encode(samples, kWav16, praat.sample_rate), praat.tagged_size), 0);
  }
}

TEST_F(SoundFiles, ReopenedReadersShareTheOpenFile) {
  for (const int format : {kWav16, kFlac, kMp3}) {
    const std::string bytes = encode(speech_, format);
    const Eigen::ArrayXf expected = decode(bytes);
    std::optional<SoundReader> original(save(bytes));
    original->seek(1000);
    fs::remove(directory_ / "sound");
    SoundReader reader = original->reopen();
    original.reset();
    Eigen::ArrayXf actual(expected.size());
    EXPECT_EQ(reader.read_channel(1, as_span(actual)), expected.size());
    EXPECT_TRUE(are_identical(actual, expected));
  }
}

TEST_F(SoundFiles, WritingOverFullScaleNeedsFloatSamples) {
  const Signal loud{.samples = 3 * speech_, .rate = 16000};
  EXPECT_THAT([&] { write_sound(directory_ / "a.flac", loud); }, fails_with("over full scale"));
  write_sound(directory_ / "a.wav", loud);
  EXPECT_TRUE(are_identical(read_sound(directory_ / "a.wav").samples, loud.samples));
}

TEST_F(SoundFiles, ErrorsNameTheFileAndTheCause) {
  EXPECT_THAT([&] { read_sound(directory_ / "gone.wav"); }, fails_with("gone.wav: No such file"));
  EXPECT_THAT([&] { read_sound(directory_.path()); }, fails_with("not a regular file"));
  EXPECT_THAT([&] { decode("some notes about a sound", "notes.mp3"); },
              fails_with("notes.mp3: not a readable sound file (Format not recognised"));
  EXPECT_THAT([&] { decode(""); }, fails_with("no bytes"));
  EXPECT_THAT([&] { read_sound(save(encode(speech_, kWav16)), {.channel = 2}); },
              fails_with("no channel 2"));
  Eigen::ArrayXf samples = speech_;
  samples[1234] = std::numeric_limits<float>::quiet_NaN();
  EXPECT_THAT([&] { decode(encode(samples, SF_FORMAT_WAV | SF_FORMAT_FLOAT), "nan.wav"); },
              fails_with("nan.wav: sample 1234"));
}

TEST_F(SoundFiles, ChunksMatchTheWholeSoundInAnyOrder) {
  for (const int format : {kFlac, kVorbis, kMp3}) {
    const fs::path path = save(encode(speech_.replicate(14, 1), format));
    const Signal whole = read_sound(path);
    SoundReader reader(path);
    ChunkReader chunks(reader, 1);
    const ChunkLayout layout(16000, reader.size(), 0.5);
    for (const Index index : {1, 2, 0}) {
      const Chunk chunk = layout[index];
      EXPECT_TRUE(are_identical(
          as_array(chunks.read(chunk).samples),
          whole.samples.segment(chunk.first_sample, chunk.end_sample - chunk.first_sample)));
    }
  }
}

TEST_F(Channels, AreChosenAndNeverMixed) {
  const Eigen::ArrayXf& a = speech_;
  const Eigen::ArrayXf silence = 0 * a;
  Eigen::ArrayXf delayed = silence;
  delayed.tail(a.size() - 20) = a.head(a.size() - 20);
  EXPECT_EQ(choose(a, -a), std::pair(1, 0));
  EXPECT_EQ(choose(a, 1.3F * delayed), std::pair(1, 0));
  EXPECT_EQ(choose(silence + 0.9F, 0.01F * a), std::pair(2, 0));
  EXPECT_EQ(choose(1e-4F * noise(a.size(), 1), a), std::pair(2, 0));
  EXPECT_EQ(choose(float(compute_rms(a)) * noise(a.size(), 1), a), std::pair(2, 1));
  EXPECT_EQ(choose(silence, silence), std::pair(1, 0));
  EXPECT_EQ(choose(a, 0.3F * make_speech(2)).second, 2);
  EXPECT_EQ(choose(a, 0.1F * a, 1), std::pair(2, 0));
}

TEST_F(Channels, ASafetyTrackReplacesAClippedChannel) {
  for (const float gain : {3.0F, 8.0F, 30.0F}) {
    const Eigen::ArrayXf clipped = (gain * speech_).max(-1).min(1);
    EXPECT_EQ(choose(clipped, speech_), std::pair(2, 0)) << gain;
    EXPECT_EQ(choose(speech_, clipped), std::pair(1, 0)) << gain;
    EXPECT_EQ(choose(0.5F * clipped, -0.2F * speech_), std::pair(2, 0)) << gain;
    EXPECT_EQ(choose(clipped, clipped), std::pair(1, 0)) << gain;
    EXPECT_EQ(choose(clipped, speech_, 2), std::pair(1, 0)) << gain;
    EXPECT_EQ(choose(clipped, 0.3F * make_speech(2)), std::pair(1, 2)) << gain;
    SoundReader lossy(save(encode(make_stereo(clipped, speech_), kMp3)));
    EXPECT_EQ(choose_channel(lossy).channel, 2) << gain;
    EXPECT_EQ(find_intact_channel(lossy, 1), 2) << gain;
  }
  EXPECT_EQ(choose(2 * speech_, 0.5F * speech_), std::pair(1, 0));
  EXPECT_EQ(choose(30000 * speech_, 10000 * speech_), std::pair(1, 0));
}

TEST_F(Channels, ACompleteChannelReplacesOneWithADropout) {
  const Index size = speech_.size();
  for (const auto& [start, count] : {std::pair{size / 2, size / 2},
                                     {size * 3 / 4, size / 4},
                                     {0, size / 3},
                                     {size / 3, size / 3}}) {
    Eigen::ArrayXf incomplete = speech_;
    incomplete.segment(start, count) = 0;
    EXPECT_EQ(choose(incomplete, speech_), std::pair(2, 0)) << start;
    EXPECT_EQ(choose(incomplete, 0.2F * speech_), std::pair(2, 0)) << start;
    EXPECT_EQ(choose((8 * speech_).max(-1).min(1), incomplete).first, 1) << start;
  }
  Eigen::ArrayXf ends_in_hiss = speech_;
  ends_in_hiss.tail(size / 2) = 3e-4F * noise(size / 2, 1);
  EXPECT_EQ(choose(ends_in_hiss, speech_), std::pair(2, 0));
}

TEST_F(Channels, ASecondTalkersTurnIsNotADropout) {
  const Index size = speech_.size();
  Eigen::ArrayXf first = Eigen::ArrayXf::Zero(2 * size);
  Eigen::ArrayXf second = first;
  first.head(size) = speech_;
  second.tail(size) = 0.7F * speech_.reverse();
  for (const float crosstalk : {0.0F, 0.001F, 0.03F, 0.1F, 0.25F}) {
    EXPECT_EQ(choose(first + crosstalk * second, second + crosstalk * first), std::pair(1, 2))
        << crosstalk;
  }
}

std::vector<std::string> list_sounds(const std::vector<std::string>& paths) {
  std::vector<std::string> names;
  for (const Input& input : find_sounds(paths)) {
    names.push_back(input.error_message.empty() ? fs::path(input.path).filename().string()
                                                : input.error_message);
  }
  return names;
}

TEST(Directories, AreSearchedInOrderWithoutCycles) {
  TemporaryDirectory directory;
  for (const char* name : {"b.WAV", "a/c.flac", "a/notes.txt", "._b.wav", "c.m4a", "d.webm"})
    directory.write(name, "");
  fs::create_directory_symlink(directory.path(), directory / "a/loop");
  fs::create_directory(directory / "empty");
  EXPECT_THAT(
      list_sounds({directory.path(), directory / "empty", "-"}),
      ElementsAre("c.flac", "b.WAV", "c.m4a", "d.webm", "the directory holds no sound files", "-"));
}

TEST(Directories, GlottalFlowsAreInputsOnlyByName) {
  const TemporaryDirectory directory;
  const Signal sound{.samples = 0.1F * noise(1000, 1), .rate = 16000};
  write_sound(directory / "speech.wav", sound);
  fs::create_directory(directory / "flows");
  for (const char* name : {"flows/a.wav", "flows/a.flac", "flows/a.aiff"}) {
    SoundWriter writer(directory / name, sound.rate, OverwritePolicy::kKeep,
                       SoundContent::kGlottalFlow);
    writer.write(as_span(sound.samples));
    writer.commit();
    EXPECT_LT((read_sound(directory / name).samples - sound.samples).abs().maxCoeff(), 1e-6);
  }
  EXPECT_THAT(list_sounds({directory.path(), directory / "flows/a.wav", directory / "flows"}),
              ElementsAre("speech.wav", "a.wav", HasSubstr("only glottal flows")));
}

}  // namespace
}  // namespace glottis::test
