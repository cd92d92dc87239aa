#include "glottis/batch/job.hpp"

#include <fstream>
#include <map>
#include <numeric>
#include <set>

#include "batch/journal.hpp"
#include "io/text.hpp"

namespace glottis {
namespace {

std::vector<std::string> list_names(const Job::ListNames& list, const Input& input) {
  return list && input.error_message.empty() ? list(input.path) : std::vector<std::string>();
}

std::string compute_fingerprints(const std::vector<std::string>& paths) {
  std::string fingerprints;
  for (const std::string& path : paths) fingerprints += compute_file_fingerprint(path);
  return fingerprints;
}

// One line that changes whenever the input's rows may. Which grid and speakers a sound gets depends
// on the run's other inputs.
std::string compute_input_fingerprint(const Job& job, const Input& input) {
  const std::vector<std::string> other_files = list_names(job.list_inputs, input);
  std::string fingerprint =
      compute_file_fingerprint(input.path) + compute_fingerprints(other_files);
  for (const auto& names : {other_files, list_names(job.list_speakers, input)}) {
    for (const std::string& name : names) fingerprint.append(name).append(";");
  }
  std::ranges::replace(fingerprint, '\n', '\r');
  return fingerprint;
}

// Whether the journal's entry for `input` is up to date. If not, it removes the outputs that the
// earlier run wrote for it, unless they have been modified since.
bool validate_entry(const Journal& journal, const Job& job, const Input& input,
                    const std::string& fingerprint) {
  const Journal::Fingerprints* entry = journal.find_fingerprints(input.path);
  if (entry == nullptr || !input.error_message.empty()) return false;
  const std::vector<std::string> outputs = list_names(job.list_outputs, input);
  std::error_code missing;
  if (entry->inputs == fingerprint && std::ranges::all_of(outputs, [&](auto& path) {
        return std::filesystem::exists(path, missing);
      }))
    return true;
  if (entry->outputs == compute_fingerprints(outputs)) {
    for (const std::string& output : outputs) std::filesystem::remove(output);
  }
  return false;
}

// Analyses the inputs that the journal lacks. Returns the fingerprints of those that it then holds.
std::map<std::string, std::string> fill_journal(Journal& journal, bool is_persistent,
                                                std::span<const Input> inputs, const Job& job,
                                                const BatchOptions& options,
                                                const BatchListener& listener) {
  const auto report_notice = [&](const std::string& path, std::string_view text) {
    if (listener.notice) listener.notice(path, std::string(text));
  };
  std::map<std::string, std::string> fingerprints;
  std::vector<Input> pending;
  for (const Input& input : inputs) {
    // Computed before the analysis, so that a file that changes during it is analysed again.
    const std::string fingerprint = is_persistent ? compute_input_fingerprint(job, input) : "";
    if (!fingerprints.emplace(input.path, fingerprint).second) continue;
    if (validate_entry(journal, job, input, fingerprint)) {
      journal.replay(input.path, nullptr, std::bind_front(report_notice, input.path));
    } else {
      pending.push_back(input);
    }
  }
  run_batch(pending, job.create_task, options,
            {.rows = [&](std::string_view rows) { journal.add_rows(rows); },
             .failure =
                 [&](const std::string& path, const std::string& cause) {
                   fingerprints.erase(path);
                   if (listener.failure) listener.failure(path, cause);
                 },
             .notice =
                 [&](const std::string& path, const std::string& text) {
                   journal.add_notice(text);
                   report_notice(path, text);
                 },
             .progress = listener.progress,
             .success =
                 [&](const std::string& path) {
                   journal.end_entry(path, {.inputs = fingerprints.at(path),
                                            .outputs = compute_fingerprints(
                                                list_names(job.list_outputs, {.path = path}))});
                 }});
  return fingerprints;
}

}  // namespace

bool CheckpointOptions::was_interrupted() const {
  std::error_code missing;
  if (!is_regular_file(journal, missing)) return false;
  std::string prefix(Journal::get_prefix_size(settings), '\0');
  std::ifstream file(journal, std::ios::binary);
  prefix.resize(file.read(prefix.data(), std::ssize(prefix)).gcount());
  return Journal::is_resumable(prefix, settings);
}

Index run_job(std::span<const Input> inputs, const Job& job, const BatchOptions& options,
              const CheckpointOptions& checkpoint, const BatchListener& listener) {
  if (checkpoint.journal.empty() && !job.summarise)
    return run_batch(inputs, job.create_task, options, listener);
  Journal journal(checkpoint);
  const auto finished =
      fill_journal(journal, !checkpoint.journal.empty(), inputs, job, options, listener);
  if (job.summarise) {
    const auto replay = [&](const auto& visit) {
      std::set<std::string_view> visited;  // A file that is given twice must not count twice.
      for (const Input& input : inputs) {
        if (!finished.contains(input.path) || !visited.insert(input.path).second) continue;
        std::string record;
        journal.replay(input.path, [&](std::string_view block) { record += block; }, nullptr);
        visit(input.path, record);
      }
    };
    job.summarise(replay, listener, options.style);
  } else {
    for (const Input& input : inputs) {
      if (finished.contains(input.path)) journal.replay(input.path, listener.rows, nullptr);
    }
  }
  return std::ranges::count_if(inputs,
                               [&](const Input& input) { return !finished.contains(input.path); });
}

std::vector<Input> shard(std::span<const Input> inputs, const Job& job, Index number, Index count) {
  require(number >= 1 && number <= count && count <= 1000000,
          "`shard` is I/N, with I from 1 to N and N up to a million, got {}/{}", number, count);
  if (count == 1) return {inputs.begin(), inputs.end()};  // Listing speakers reads every grid.
  // Union-find, in which the earliest input is the root of all that share speakers with it.
  std::vector<Index> parents(inputs.size());
  std::ranges::iota(parents, 0);
  const auto find_root = [&](Index k) {
    while (parents[k] != k) k = parents[k] = parents[parents[k]];
    return k;
  };
  std::map<std::string, Index> first_inputs;  // By speaker.
  for (Index k = 0; job.shards_by_speaker && k < std::ssize(inputs); ++k) {
    for (const std::string& speaker : list_names(job.list_speakers, inputs[k])) {
      const Index root = find_root(k);
      const Index other_root = find_root(first_inputs.emplace(fold_text(speaker), k).first->second);
      parents[std::max(root, other_root)] = std::min(root, other_root);
    }
  }
  std::vector<Index> sizes(inputs.size());
  for (Index k = 0; k < std::ssize(inputs); ++k) ++sizes[find_root(k)];
  std::vector<Index> offsets(inputs.size());
  std::exclusive_scan(sizes.begin(), sizes.end(), offsets.begin(), Index{0});
  std::vector<Input> part;
  for (Index k = 0; k < std::ssize(inputs); ++k) {
    if (offsets[find_root(k)] * count / std::ssize(inputs) == number - 1) part.push_back(inputs[k]);
  }
  return part;
}

}  // namespace glottis
