#include "platform/random_access_file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <string>
#include <system_error>

#include "glottis/core/error.hpp"

namespace glottis {
namespace {

std::string describe_errno() { return std::generic_category().message(errno); }

// Calls `read_some(byte_count_so_far)`, a read system call, until `size` bytes or the end.
std::size_t read_fully(std::size_t size, auto read_some) {
  std::size_t total = 0;
  while (total < size) {
    const ssize_t count = read_some(total);
    if (count == 0) break;
    if (count > 0) total += count;
    if (count < 0 && errno != EINTR && errno != EAGAIN) throw Error(describe_errno());
  }
  return total;
}

}  // namespace

RandomAccessFile RandomAccessFile::open(const std::filesystem::path& path) {
  // Without O_NONBLOCK, opening a FIFO would wait for a writer.
  RandomAccessFile file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
  struct stat status{};
  if (file.descriptor_ < 0 || ::fstat(file.descriptor_, &status) != 0)
    throw Error(describe_errno());
  require(S_ISREG(status.st_mode), "not a regular file");
  return file;
}

RandomAccessFile RandomAccessFile::create_temporary() {
  std::error_code failure;
  const std::filesystem::path directory = std::filesystem::temp_directory_path(failure);
  if (failure) throw Error("cannot use the temporary directory (TMPDIR): {}", failure.message());
  std::string name = (directory / "glottis-XXXXXX").string();
  RandomAccessFile file(::mkostemp(name.data(), O_CLOEXEC));
  if (file.descriptor_ < 0) {
    const std::string cause = describe_errno();
    throw Error("cannot create a temporary file in {} (TMPDIR): {}", directory.string(), cause);
  }
  ::unlink(name.c_str());
  return file;
}

RandomAccessFile::~RandomAccessFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

std::uint64_t RandomAccessFile::get_size() const {
  struct stat status{};
  if (::fstat(descriptor_, &status) != 0) throw Error(describe_errno());
  return status.st_size;
}

std::size_t RandomAccessFile::read(std::uint64_t offset, std::span<char> out) const {
  return read_fully(out.size(), [&](std::size_t done) {
    return ::pread(descriptor_, &out[done], out.size() - done, static_cast<off_t>(offset + done));
  });
}

void RandomAccessFile::append(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR)
      throw Error("cannot write a temporary file (TMPDIR): {}", describe_errno());
    if (count > 0) bytes.remove_prefix(count);
  }
}

std::optional<FileStatus> get_file_status(const std::filesystem::path& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) return std::nullopt;
  return FileStatus{.size = status.st_size, .change_time = status.st_ctime};
}

std::size_t read_standard_input(std::span<char> out) {
  return read_fully(out.size(), [&](std::size_t done) {
    pollfd input{.fd = STDIN_FILENO, .events = POLLIN, .revents = 0};
    ::poll(&input, 1, -1);  // The parent process may have made the pipe non-blocking.
    return ::read(STDIN_FILENO, &out[done], out.size() - done);
  });
}

bool is_standard_input_terminal() { return ::isatty(STDIN_FILENO) != 0; }

}  // namespace glottis
