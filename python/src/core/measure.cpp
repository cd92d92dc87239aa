// The vowel table of a corpus.

#include "glottis/corpus/measure.hpp"

#include <pybind11/stl.h>

#include <fstream>

#include "arrays.hpp"
#include "corpus/vowel_columns.hpp"
#include "gil.hpp"
#include "glottis/core/interrupt.hpp"
#include "io/text.hpp"
#include "task.hpp"

namespace glottis::python {
namespace {

struct MeasureArguments {
  void declare(OptionList& list) {
    corpus.declare(list);
    list.add("encoding", corpus.encoding,
             "Of the tables and TextGrids, such as latin1 (default: UTF-8, or UTF-16)");
    options.declare(list);
    batch.declare(list);
    list.add("shard", shard, {.min = 1, .max = 1e6}, "(I, N): measure only part I of N");
    list.add("journal", journal,
             "A file that keeps finished work, so that the same call resumes after an "
             "interruption. A complete run removes it.");
  }

  CorpusOptions corpus;
  MeasureOptions options;
  BatchOptions batch;
  std::vector<double> shard{1, 1};
  std::filesystem::path journal;
};

struct MeasureResult {
  ResultTable table;
  std::string csv;
  std::vector<std::string> failures;
  std::vector<std::string> notices;
  std::vector<std::string> summary;
};

// A run overwrites its journal, so `path` must not name a file of another kind.
void check_journal_path(const std::filesystem::path& path) {
  constexpr std::string_view kSignature = "glottis-run ";
  std::string prefix(kSignature.size(), '\0');
  prefix.resize(
      std::ifstream(path, std::ios::binary).read(prefix.data(), std::ssize(prefix)).gcount());
  require(kSignature.starts_with(prefix), "`journal` is '{}', which exists and is not a journal",
          path.string());
}

CheckpointOptions make_checkpoint(const std::filesystem::path& journal, TaskInput input) {
  if (journal.empty()) return {};
  check_journal_path(journal);
  input.settings.erase("journal");
  input.settings.erase("threads");
  std::erase(input.option_files, journal.string());
  return {.journal = journal,
          .settings = describe_settings("measure", input.settings, input.option_files)};
}

BatchListener make_listener(MeasureResult& result) {
  const auto append_to = [](std::vector<std::string>& messages) {
    return [&messages](const std::string& path, const std::string& text) {
      messages.push_back(escape_invalid_utf8(path.empty() ? text : path + ": " + text));
    };
  };
  return {.rows = [&](std::string_view rows) { result.csv += rows; },
          .failure = append_to(result.failures),
          .notice = append_to(result.notices),
          .table =
              [&](const ResultTable& rows) {
                poll_interrupt();
                result.table.append(rows);
              },
          .summary = std::bind_front(append_to(result.summary), "")};
}

MeasureResult measure_corpus(const MeasureArguments& arguments, const TaskInput& input) {
  const std::vector<double>& part = arguments.shard;
  require(part.size() == 2 && part[0] == std::floor(part[0]) && part[1] == std::floor(part[1]),
          "`shard` must be two integers, got {}",
          input.settings.contains("shard") ? input.settings.at("shard").front() : "");
  const TimeRange range = arguments.batch.range;
  require(range.end > range.start, "`end` must be after `start`, got {} and {}", range.end,
          range.start);
  const CheckpointOptions checkpoint = make_checkpoint(arguments.journal, input);
  const auto corpus = std::make_shared<const Corpus>(input.paths, arguments.corpus);
  const Job job = measure_job(corpus, arguments.options);
  // A shard may have no files, and its table still has every column.
  MeasureResult result{.table = make_vowel_columns(arguments.options).tabulate({}, ""),
                       .csv = format_table_header(job.columns)};
  const Index failure_count = run_job(
      shard(corpus->inputs(), job, static_cast<Index>(part[0]), static_cast<Index>(part[1])), job,
      arguments.batch, checkpoint, make_listener(result));
  std::error_code missing;
  std::filesystem::remove(checkpoint.journal, missing);
  if (failure_count > 0 && failure_count == std::ssize(corpus->inputs()))
    throw Error(result.failures.front());
  return result;
}

py::object run_measure(MeasureArguments& arguments, const TaskInput& input) {
  const MeasureResult result =
      compute_without_gil([&] { return measure_corpus(arguments, input); });
  return py::make_tuple(result.csv, result.failures, result.summary,
                        convert_to_arrays(result.table), result.notices);
}

}  // namespace

void add_measure_task(py::dict& tasks) { tasks["measure"] = Task(run_measure); }

}  // namespace glottis::python
