#pragma once

#include <compare>
#include <cstdint>
#include <filesystem>
#include <optional>

/// What the scheduler and the command ask of the operating system.
namespace glottis {

/// A container or a cluster's scheduler may allow fewer cores than the machine has.
int count_usable_cores();

/// Makes the allocator keep freed buffers. Each file needs the same few, so this saves 8% of the
/// time.
void retain_freed_memory();

bool is_standard_error_terminal();

bool is_writable_directory(const std::filesystem::path& path);

/// The same for every name and link of one file.
struct FileIdentity {
  std::uint64_t device = 0;
  std::uint64_t inode = 0;

  auto operator<=>(const FileIdentity&) const = default;
};

/// Empty unless `path` is a regular file. "-" is standard input.
std::optional<FileIdentity> find_file_identity(const std::filesystem::path& path);

/// From now on, the first SIGINT, SIGTERM or SIGHUP is recorded instead of ending the process, and
/// standard input is at its end after it.
void defer_termination_signals();
bool is_termination_pending();
/// Ends the process by the recorded signal, if that is SIGTERM or SIGHUP.
void raise_pending_termination();

}  // namespace glottis
