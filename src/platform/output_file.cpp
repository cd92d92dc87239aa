#include "glottis/platform/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <algorithm>
#include <fstream>

#include <cerrno>
#include <random>
#include <string>
#include <system_error>
#include <utility>

#include "glottis/core/error.hpp"

namespace glottis {
namespace {

namespace fs = std::filesystem;

constexpr mode_t kReadAndWrite = 0666;

fs::path make_temporary_path(const fs::path& target) {
  return target.parent_path() / (".glottis-" + std::to_string(std::random_device()()) + ".partial");
}

std::string get_proc_path(int descriptor) { return "/proc/self/fd/" + std::to_string(descriptor); }

bool have_same_bytes(const fs::path& a, const fs::path& b) {
  std::ifstream first(a, std::ios::binary);
  std::ifstream second(b, std::ios::binary);
  using Bytes = std::istreambuf_iterator<char>;
  return first && second && std::equal(Bytes(first), Bytes(), Bytes(second), Bytes());
}

// A replaced file is readable by the same users as before, or by fewer.
void copy_permissions(const struct stat& previous, int descriptor) {
  const bool has_group = ::fchown(descriptor, previous.st_uid, previous.st_gid) == 0 ||
                         ::fchown(descriptor, static_cast<uid_t>(-1), previous.st_gid) == 0;
  ::fchmod(descriptor, previous.st_mode & (has_group ? 0777U : 0707U));
}

// Makes a rename durable, where the file system supports that.
void synchronise_directory(const fs::path& directory) {
  const int descriptor = ::open(directory.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) return;
  ::fsync(descriptor);
  ::close(descriptor);
}

}  // namespace

OutputFile::OutputFile() : path_("standard output"), descriptor_(::dup(STDOUT_FILENO)) {}

OutputFile OutputFile::standard_output() { return {}; }

OutputFile::OutputFile(fs::path path, OverwritePolicy overwrite)
    : path_(std::move(path)), overwrite_(overwrite) {
  struct stat previous{};
  const bool exists = ::stat(path_.c_str(), &previous) == 0;
  if (exists && !S_ISREG(previous.st_mode)) {
    descriptor_ = ::open(path_.c_str(), O_WRONLY | O_CLOEXEC);
    if (descriptor_ < 0) throw_error(errno);
    return;
  }
  if (exists && overwrite == OverwritePolicy::kKeep) throw_error(EEXIST);
  std::error_code failure;
  target_ = fs::weakly_canonical(fs::absolute(path_, failure), failure);
  if (failure) throw_error(failure.value());
  if (!target_.has_filename()) throw_error(EISDIR);
  open_temporary_file();
  if (exists) copy_permissions(previous, descriptor_);
}

void OutputFile::open_temporary_file() {
#ifdef O_TMPFILE
  // A file with no name leaves nothing behind, even after a kill. Naming it later needs /proc.
  descriptor_ =
      ::open(target_.parent_path().c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, kReadAndWrite);
  if (descriptor_ >= 0 && ::access(get_proc_path(descriptor_).c_str(), F_OK) == 0) return;
  if (descriptor_ >= 0) ::close(descriptor_);
#endif
  temporary_path_ = make_temporary_path(target_);
  descriptor_ =
      ::open(temporary_path_.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, kReadAndWrite);
  if (descriptor_ < 0) throw_error(errno);
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
  if (!temporary_path_.empty()) ::unlink(temporary_path_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) throw_error(errno);
    if (written > 0) bytes.remove_prefix(written);
  }
}

void OutputFile::commit() {
  if (!target_.empty() && ::fsync(descriptor_) != 0 && errno != EINVAL) throw_error(errno);
  if (!target_.empty() && temporary_path_.empty()) {
    const fs::path name = make_temporary_path(target_);
    if (::linkat(AT_FDCWD, get_proc_path(descriptor_).c_str(), AT_FDCWD, name.c_str(),
                 AT_SYMLINK_FOLLOW) != 0) {
      throw_error(errno);
    }
    temporary_path_ = name;
  }
  // A network file system may report a full disk only now.
  if (::close(std::exchange(descriptor_, -1)) != 0) throw_error(errno);
  if (target_.empty()) return;
  const bool exists =
      overwrite_ != OverwritePolicy::kReplace && ::access(target_.c_str(), F_OK) == 0;
  if (exists &&
      (overwrite_ == OverwritePolicy::kKeep || !have_same_bytes(temporary_path_, target_)))
    throw_error(EEXIST);
  if (::rename(temporary_path_.c_str(), target_.c_str()) != 0) throw_error(errno);
  temporary_path_.clear();
  synchronise_directory(target_.parent_path());
}

void OutputFile::throw_error(int code) const {
  const std::string message = path_.string() + ": " + std::generic_category().message(code);
  // These concern one path, so a batch can continue with its other files.
  if (code == EEXIST || code == EISDIR || code == ENAMETOOLONG) throw Error(message);
  throw OutputError(message);
}

}  // namespace glottis
