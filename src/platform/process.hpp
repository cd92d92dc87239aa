#pragma once

#include <optional>
#include <string>
#include <vector>

#include "platform/random_access_file.hpp"

namespace glottis {

struct StandardStreams {
  const RandomAccessFile& input;
  const RandomAccessFile& output;
  const RandomAccessFile& error;
};

/// The path at which a child process can open `StandardStreams::input` as a seekable file.
inline constexpr std::string_view kChildInputPath = "/dev/stdin";

/// Runs the program `arguments[0]`, found on PATH, without a shell, and waits for it. Returns its
/// exit status, 128 plus the number of the signal that ended it, or nothing if it is not installed.
std::optional<int> run_process(std::vector<std::string> arguments, const StandardStreams& streams);

}  // namespace glottis
