#include "io/sound_ffmpeg.hpp"

#include <string>

#include "glottis/core/error.hpp"
#include "io/text.hpp"
#include "platform/process.hpp"

namespace glottis {
namespace {

// The first line of the log, without a prefix such as "[aac @ 0x55d0] ", which varies between runs.
std::string read_first_ffmpeg_message(const RandomAccessFile& log) {
  std::string text(512, '\0');
  text.resize(log.read(0, text));
  text.resize(std::min(text.find('\n'), text.size()));
  while (text.starts_with('[') && text.contains("] ")) text.erase(0, text.find("] ") + 2);
  return escape_invalid_utf8(trim_whitespace(text));
}

}  // namespace

RandomAccessFile decode_with_ffmpeg(const RandomAccessFile& file, const SoundLayout& layout) {
  RandomAccessFile decoded = RandomAccessFile::create_temporary();
  const RandomAccessFile log = RandomAccessFile::create_temporary();
  // ffmpeg gets a descriptor, not a name that it could take for an option or a URL. The demuxer is
  // fixed, so that it cannot take the content for a playlist. The filter fills gaps in the
  // timestamps with silence, which keeps later samples at their times.
  const std::optional<int> status = run_process({"ffmpeg",
                                                 "-nostdin",
                                                 "-v",
                                                 "error",
                                                 "-xerror",
                                                 "-protocol_whitelist",
                                                 "file",
                                                 "-f",
                                                 std::string(layout.ffmpeg_demuxer),
                                                 "-i",
                                                 "file:" + std::string(kChildInputPath),
                                                 "-map",
                                                 "0:a:0",
                                                 "-map_metadata",
                                                 "-1",
                                                 "-af",
                                                 "aresample=async=1",
                                                 "-c:a",
                                                 "pcm_f32le",
                                                 "-f",
                                                 "wav",
                                                 "pipe:1"},
                                                {.input = file, .output = decoded, .error = log});
  require(status.has_value(),
          "decoding this {} file requires the ffmpeg program, which is not on PATH; install ffmpeg",
          layout.container);
  // After some errors ffmpeg drops packets, and still exits with status 0.
  const std::string message = read_first_ffmpeg_message(log);
  require(!message.contains("matches no streams"), "the {} file has no audio stream",
          layout.container);
  require(message.empty(), "ffmpeg cannot decode the whole {} file: {}", layout.container, message);
  require(status == 0, "ffmpeg cannot decode the {} file: exit status {}", layout.container,
          status.value_or(0));
  return decoded;
}

}  // namespace glottis
