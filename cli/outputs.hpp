#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "arguments.hpp"
#include "glottis/platform/output_file.hpp"
#include "platform/system.hpp"

namespace glottis::cli {

bool is_standard_output(const std::string& path);

/// Whether `path` is, or will be, a regular file or a directory, so that files may be written
/// beside it.
bool is_named_output(const std::string& path);

/// Checks every file that a task will write, before it starts. Each `reserve` throws a `UsageError`
/// if the path is an input, is another output, or exists and may not be replaced.
class Outputs {
 public:
  explicit Outputs(bool force, std::vector<std::string> inputs = {})
      : overwrite_(force ? OverwritePolicy::kReplace : OverwritePolicy::kKeep),
        unidentified_inputs_(std::move(inputs)) {}

  /// Adds inputs that were not known at first, and checks the outputs so far against them.
  void add_inputs(const std::vector<std::string>& inputs);

  OverwritePolicy reserve_file(const std::string& path);
  /// `path` must have an extension that a `SoundWriter` supports.
  OverwritePolicy reserve_sound(const std::string& path);
  OverwritePolicy reserve_with_extension(const std::string& path, const std::string& extension);
  /// `path` must not be named like a sound or a TextGrid.
  OverwritePolicy reserve_text(const std::string& path);
  /// Reserves and opens it, or opens standard output if `path` is empty.
  OutputFile open_text(const std::string& path);

  [[nodiscard]] OverwritePolicy get_overwrite_policy() const { return overwrite_; }

  /// An interrupted run may have written some of its files, and would write the same bytes again.
  void resume() {
    if (overwrite_ == OverwritePolicy::kKeep) overwrite_ = OverwritePolicy::kKeepOrConfirm;
  }

 private:
  void check_not_input(const std::string& path);

  OverwritePolicy overwrite_;
  std::vector<std::string> unidentified_inputs_;
  std::set<FileIdentity> inputs_;
  std::set<std::filesystem::path> reserved_;
};

}  // namespace glottis::cli
