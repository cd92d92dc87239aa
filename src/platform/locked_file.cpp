#include "platform/locked_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "glottis/platform/output_file.hpp"

namespace glottis {

LockedFile::LockedFile(const std::filesystem::path& path)
    : name_(path.empty() ? "a temporary file" : path.string()) {
  if (path.empty()) {
    file_.reset(std::tmpfile());
  } else if (const int opened =
                 ::open(path.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
             opened >= 0) {
    file_.reset(::fdopen(opened, "r+"));
  }
  check_call(file_ != nullptr);
  descriptor_ = ::fileno(file_.get());
  // Some network file systems have no locks, which is no reason to stop.
  if (::flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    throw OutputError("another run is writing the same output (it has locked {})", name_);
  size_ = ::lseek(descriptor_, 0, SEEK_END);
  check_call(size_ >= 0);
}

std::string LockedFile::read(std::int64_t offset, std::int64_t count) const {
  std::string bytes(std::clamp<std::int64_t>(size_ - offset, 0, count), '\0');
  for (std::int64_t done = 0; done < std::ssize(bytes);) {
    const ssize_t result =
        ::pread(descriptor_, bytes.data() + done, bytes.size() - done, offset + done);
    if (result == 0) return bytes.substr(0, done);
    check_call(result > 0 || errno == EINTR);
    done += std::max<ssize_t>(result, 0);
  }
  return bytes;
}

void LockedFile::append(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t result = ::pwrite(descriptor_, bytes.data(), bytes.size(), size_);
    check_call(result >= 0 || errno == EINTR);
    bytes.remove_prefix(std::max<ssize_t>(result, 0));
    size_ += std::max<ssize_t>(result, 0);
  }
}

void LockedFile::truncate(std::int64_t size) {
  check_call(::ftruncate(descriptor_, size) == 0);
  size_ = size;
}

void LockedFile::synchronise() const { check_call(::fsync(descriptor_) == 0 || errno == EINVAL); }

void LockedFile::check_call(bool succeeded) const {
  if (!succeeded) throw OutputError("{}: {}", name_, std::generic_category().message(errno));
}

}  // namespace glottis
