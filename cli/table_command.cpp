#include "table_command.hpp"

#include <charconv>
#include <filesystem>
#include <utility>

#include "console.hpp"
#include "io/output_names.hpp"
#include "io/text.hpp"

namespace glottis::cli {

namespace fs = std::filesystem;

const std::string& TableCommand::Request::get_only_input(std::string_view flag) const {
  require(inputs.size() == 1, "{} takes one sound, got {}", flag, inputs.size());
  return inputs[0].path;
}

OutputFiles TableCommand::Request::name_output_files(const std::string& directory,
                                                     const std::string& extension) {
  OutputFiles files{.paths = name_outputs(inputs, directory, extension),
                    .overwrite = outputs.get_overwrite_policy()};
  per_input_outputs.insert(files.paths.begin(), files.paths.end());
  return files;
}

void TableCommand::declare(OptionList& options) {
  options.add("output", output, "The CSV table to write (default: standard output)");
  declare_task_options(options);
  batch.declare(options);
  options.add("shard", shard_, "I/N: do only part I of N, as one job of a cluster");
  declare_force(options, force);
  declare_spreadsheet(options, batch.style);
  options.add("quiet", quiet_, "Show no progress bar and no summary");
}

void TableCommand::declare_format(OptionList& options) {
  options.add_enum("format", format_, std::array<std::string_view, 2>{"csv", "praat"},
                   "With praat, -o is one sound's file or a directory for several");
}

std::optional<OutputFiles> TableCommand::name_praat_files(Request& request,
                                                          const std::string& extension) const {
  if (format_ != Format::kPraat) return std::nullopt;
  if (is_standard_output(output)) {
    require(request.inputs.size() == 1,
            "for several sounds, --format praat needs a directory after -o");
    return OutputFiles{};
  }
  const std::string& first_path = request.invocation.inputs[0];
  const bool is_one_file = request.inputs.size() == 1 && request.inputs[0].path == first_path;
  std::error_code missing;
  if (!is_one_file || fs::is_directory(output, missing) || output.ends_with('/'))
    return request.name_output_files(output, extension);
  return OutputFiles{.paths = {{first_path, output}},
                     .overwrite = request.outputs.reserve_text(output)};
}

CheckpointOptions TableCommand::make_checkpoint(const Invocation& invocation,
                                                const std::vector<Input>& inputs) const {
  if (inputs.size() < 2 || !is_named_output(output)) return {};
  std::string settings =
      describe_settings(get_help().name, invocation.settings, invocation.option_files);
  std::error_code missing;
  for (const std::string& path : invocation.inputs)
    settings += fs::is_directory(path, missing) ? path + '\n' : "";
  const fs::path target = (fs::absolute(output) / "").lexically_normal().parent_path();
  std::string shard_name = shard_;  // Shards may share an output directory.
  std::ranges::replace(shard_name, '/', '-');
  // An output directory may be the only one that the user can write to.
  const bool is_inside =
      fs::is_directory(target, missing) && !is_writable_directory(target.parent_path());
  return {.journal = (is_inside ? target : target.parent_path()) /
                     ('.' + target.filename().string() + shard_name + ".glottis-run"),
          .settings = settings};
}

std::vector<Input> TableCommand::select_shard(const std::vector<Input>& inputs,
                                              const Job& job) const {
  if (shard_.empty()) return inputs;
  Index number = 0;
  Index count = 0;
  const char* end = shard_.data() + shard_.size();
  const char* slash = std::from_chars(shard_.data(), end, number).ptr;
  require(slash != end && *slash == '/' && std::from_chars(slash + 1, end, count).ptr == end,
          "--shard is I/N, with I from 1 to N, got '{}'", shard_);
  return shard(inputs, job, number, count);
}

int TableCommand::run(const Invocation& invocation) {
  check_time_range(batch.range);
  const std::vector<Input> all_inputs = check_usage([&] { return find_inputs(invocation.inputs); });
  std::vector<std::string> input_paths = invocation.option_files;
  for (const Input& input : all_inputs) input_paths.push_back(input.path);
  Outputs outputs(force, std::move(input_paths));
  OutputFile table = outputs.open_text(format_ == Format::kCsv ? output : "");
  const CheckpointOptions checkpoint = make_checkpoint(invocation, all_inputs);
  if (checkpoint.was_interrupted()) {
    outputs.resume();
    if (!quiet_) print_message("resuming the interrupted run");
  }
  Request request{.invocation = invocation, .inputs = all_inputs, .outputs = outputs};
  const Job job = check_usage([&] { return make_job(request); });
  std::vector<std::string> grids;
  for (const Input& input : all_inputs) {
    if (job.list_inputs && input.error_message.empty())
      std::ranges::move(job.list_inputs(input.path), std::back_inserter(grids));
  }
  outputs.add_inputs(grids);
  const std::vector<Input> inputs = check_usage([&] { return select_shard(all_inputs, job); });
  for (const Input& input : inputs) {
    if (const auto entry = request.per_input_outputs.extract(input.path))
      outputs.reserve_file(entry.mapped());
  }
  return run_to_table(inputs, job, checkpoint, request, table);
}

int TableCommand::run_to_table(const std::vector<Input>& inputs, const Job& job,
                               const CheckpointOptions& checkpoint, const Request& request,
                               OutputFile& table) const {
  std::string header = job.columns.empty() ? "" : format_table_header(job.columns, batch.style);
  ProgressBar bar(!quiet_);
  int status = kExitSuccess;
  std::vector<std::string> summary;
  const auto write_rows = [&](std::string_view rows) {
    if (output.empty()) bar.clear();
    table.write(std::exchange(header, {}));
    table.write(rows);
  };
  const Index failure_count =
      run_job(inputs, job, batch, checkpoint,
              {.rows = write_rows,
               .failure =
                   [&](const std::string& path, const std::string& cause) {
                     status = kExitFailure;
                     bar.print(path, cause);
                   },
               .notice = std::bind_front(&ProgressBar::print, &bar),
               .progress = std::bind_front(&ProgressBar::show, &bar),
               .summary = [&](const std::string& line) { summary.push_back(line); }});
  // An empty table must not replace a good one.
  if (failure_count == 0 || failure_count < std::ssize(inputs)) {
    write_rows("");
    if (request.write_extra_outputs) request.write_extra_outputs();
    table.commit();
  }
  // Without the journal, a rerun would refuse the files that this run has written.
  std::error_code missing;
  if (failure_count == 0 || !job.list_outputs) fs::remove(checkpoint.journal, missing);
  if (quiet_ || (inputs.size() == 1 && summary.empty())) return status;
  bar.print("", format_count(std::ssize(inputs) - failure_count, "file") + " analysed" +
                    (failure_count > 0
                         ? "; " + std::to_string(failure_count) + " skipped, for the reasons above"
                         : ""));
  for (const std::string& line : summary) print_message(line);
  return status;
}

}  // namespace glottis::cli
