#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "glottis/core/options.hpp"
#include "io/settings.hpp"

namespace glottis::cli {

inline constexpr int kExitSuccess = 0;
inline constexpr int kExitFailure = 1;
inline constexpr int kExitUsage = 2;

/// The command line is invalid, whatever the inputs hold.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// Runs a step in which an `Error` can only be caused by the options.
template <class Step>
auto check_usage(Step step) try {
  return step();
} catch (const Error& error) {
  throw UsageError(error.what());
}

/// A parsed command line.
struct Invocation {
  std::vector<std::string> inputs;
  Settings settings;  ///< The options that were given and that affect the results.
  std::vector<std::string> option_files;  ///< The files that options name, such as a model.
};

/// One task of the command, such as `glottis formants`.
class Command {
 public:
  struct Help {
    const char* name;
    const char* summary;
    const char* example;
    const char* inputs =
        "Sound files, directories to search for them, or - for standard input";  ///< Null for none.
  };

  Command() = default;
  Command(const Command&) = delete;
  Command& operator=(const Command&) = delete;
  virtual ~Command() = default;

  [[nodiscard]] virtual Help get_help() const = 0;
  virtual void declare(OptionList& options) = 0;
  /// Returns the exit status.
  virtual int run(const Invocation& invocation) = 0;
};

/// Parses the command line and runs the task that it names. Only arguments.cpp includes CLI11,
/// which is slow to compile.
int dispatch(const std::vector<std::unique_ptr<Command>>& commands, int argc, char** argv);

/// Rewrites each `option_name` of the running task in a library message as its flag, --option-name.
std::string spell_flags(std::string message);

}  // namespace glottis::cli
