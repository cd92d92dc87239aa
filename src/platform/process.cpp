#include "platform/process.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "glottis/core/error.hpp"

extern "C" char** environ;  // NOLINT(readability-redundant-declaration): macOS does not declare it.

namespace glottis {

std::optional<int> run_process(std::vector<std::string> arguments, const StandardStreams& streams) {
  std::vector<char*> pointers;
  pointers.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  const auto check_code = [&](int code) {
    if (code != 0)
      throw Error("cannot run {}: {}", arguments[0], std::generic_category().message(code));
  };

  posix_spawn_file_actions_t actions;
  check_code(::posix_spawn_file_actions_init(&actions));
  int code = 0;
  for (const auto& [file, descriptor] : {std::pair{&streams.input, STDIN_FILENO},
                                         {&streams.output, STDOUT_FILENO},
                                         {&streams.error, STDERR_FILENO}}) {
    if (code == 0)
      code = ::posix_spawn_file_actions_adddup2(&actions, file->get_descriptor(), descriptor);
  }
  pid_t child = 0;
  if (code == 0)
    code = ::posix_spawnp(&child, pointers[0], &actions, nullptr, pointers.data(), environ);
  ::posix_spawn_file_actions_destroy(&actions);
  if (code == ENOENT) return std::nullopt;
  check_code(code);

  int status = 0;
  while (::waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) check_code(errno);
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace glottis
