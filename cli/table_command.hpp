#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "common_options.hpp"
#include "glottis/batch/job.hpp"
#include "glottis/batch/output_files.hpp"
#include "outputs.hpp"

namespace glottis::cli {

/// A task that takes sound files to a table, with the options that all such tasks share.
class TableCommand : public Command {
 public:
  void declare(OptionList& options) final;
  int run(const Invocation& invocation) override;

 protected:
  struct Request {
    const Invocation& invocation;
    const std::vector<Input>& inputs;  ///< All of them, whatever the shard.
    Outputs& outputs;
    /// Runs after the job, unless every input failed.
    std::function<void()> write_extra_outputs = nullptr;
    /// Each input's own output. Only this shard's are reserved, since the other shards write
    /// theirs.
    std::map<std::string, std::string> per_input_outputs;

    /// Returns the path of the only input, which `flag` needs.
    [[nodiscard]] const std::string& get_only_input(std::string_view flag) const;
    /// One for each input, as `directory`/NAME`extension`.
    OutputFiles name_output_files(const std::string& directory, const std::string& extension);
  };

  virtual void declare_task_options(OptionList& options) = 0;
  /// An `Error` from either of these is a usage error.
  virtual std::vector<Input> find_inputs(const std::vector<std::string>& paths) {
    return find_sounds(paths);
  }
  virtual Job make_job(Request& request) = 0;

  /// Adds `--format`, for a task whose results Praat has a file for.
  void declare_format(OptionList& options);
  /// Where those files go, if they were requested: `-o` is then the file, or a directory for
  /// several.
  std::optional<OutputFiles> name_praat_files(Request& request, const std::string& extension) const;

  std::string output;
  BatchOptions batch;
  bool force = false;

 private:
  enum class Format : std::uint8_t { kCsv, kPraat };

  [[nodiscard]] CheckpointOptions make_checkpoint(const Invocation& invocation,
                                                  const std::vector<Input>& inputs) const;
  [[nodiscard]] std::vector<Input> select_shard(const std::vector<Input>& inputs,
                                                const Job& job) const;
  int run_to_table(const std::vector<Input>& inputs, const Job& job,
                   const CheckpointOptions& checkpoint, const Request& request,
                   OutputFile& table) const;

  Format format_ = Format::kCsv;
  std::string shard_;
  bool quiet_ = false;
};

}  // namespace glottis::cli
