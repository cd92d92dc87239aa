#include "platform/system.hpp"

#include <fcntl.h>
#include <sched.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <thread>

#include "glottis/platform/standard_input.hpp"

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace glottis {
namespace {

volatile std::sig_atomic_t pending_signal = 0;

// A read that the signal interrupts restarts on the new descriptor, and so returns the end of file.
void record_termination(int signal) {
  pending_signal = signal;
  ::dup2(::open("/dev/null", O_RDONLY), STDIN_FILENO);
}

}  // namespace

int count_usable_cores() {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  return static_cast<int>(std::max(std::thread::hardware_concurrency(), 1U));
}

void retain_freed_memory() {
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
#endif
}

bool is_standard_error_terminal() { return ::isatty(STDERR_FILENO) == 1; }

bool is_writable_directory(const std::filesystem::path& path) {
  return ::access(path.c_str(), W_OK) == 0;
}

std::optional<FileIdentity> find_file_identity(const std::filesystem::path& path) {
  struct stat status{};
  const int result = path.native() == kStandardInputPath ? ::fstat(STDIN_FILENO, &status)
                                                         : ::stat(path.c_str(), &status);
  if (result != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return FileIdentity{.device = static_cast<std::uint64_t>(status.st_dev), .inode = status.st_ino};
}

void defer_termination_signals() {
  struct sigaction action{};
  action.sa_handler = record_termination;
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction previous{};
    ::sigaction(signal, nullptr, &previous);
    if (previous.sa_handler != SIG_IGN) ::sigaction(signal, &action, nullptr);  // As under nohup.
  }
}

bool is_termination_pending() { return pending_signal != 0; }

void raise_pending_termination() {
  // Ctrl-C is the normal way to end a recording.
  if (pending_signal != 0 && pending_signal != SIGINT)
    static_cast<void>(std::raise(pending_signal));
}

}  // namespace glottis
