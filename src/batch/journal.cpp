#include "batch/journal.hpp"

#include <zlib.h>

#include <charconv>

#include "glottis/core/version.hpp"
#include "glottis/platform/output_file.hpp"
#include "io/settings.hpp"

namespace glottis {
namespace {

constexpr std::string_view kSignature1 = "glottis-run 1\n";
constexpr std::string_view kSignature2 = "glottis-run 2\n";

struct JournalBlock {
  char kind = 0;
  std::string bytes;
  std::int64_t end_offset = 0;
};

std::string format_block_header(char kind, std::string_view bytes, int format_version = 2) {
  std::string header = kind + std::to_string(bytes.size());
  if (format_version == 1) return header + '\n';
  const auto checksum = ::crc32_z(::crc32_z(0, reinterpret_cast<const Bytef*>(&kind), 1),
                                  reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  return header.append(" ").append(std::to_string(checksum)).append("\n");
}

// Empty at the end of the file, or if the block is truncated or damaged.
std::optional<JournalBlock> read_block(const LockedFile& file, std::int64_t offset,
                                       int format_version = 2) {
  constexpr std::int64_t kMaxHeaderSize = 40;
  std::string header = file.read(offset, kMaxHeaderSize);
  header.resize(header.find('\n') + 1);
  std::int64_t size = 0;
  if (header.size() > 1) std::from_chars(header.data() + 1, header.data() + header.size(), size);
  if (size <= 0 || size > file.size() - offset) return std::nullopt;
  offset += std::ssize(header);
  JournalBlock block{
      .kind = header[0], .bytes = file.read(offset, size), .end_offset = offset + size};
  if (header != format_block_header(block.kind, block.bytes, format_version)) return std::nullopt;
  return block;
}

std::string format_preamble(const std::string& settings) {
  const std::string bytes = "settings\n" + settings;
  return std::string(kSignature2) + format_block_header('S', bytes) + bytes;
}

// The first block of format 1 is a line with the version, and then the settings.
bool is_format_1_with_settings(std::string_view prefix, const std::string& settings) {
  if (!prefix.starts_with(std::string(kSignature1) + 'S')) return false;
  prefix.remove_prefix(kSignature1.size() + 1);
  std::size_t size = 0;
  std::from_chars(prefix.data(), prefix.data() + prefix.size(), size);
  const std::string_view block = prefix.substr(prefix.find('\n') + 1, size);
  return block.size() == size &&
         migrate_journal_settings(block.substr(block.find('\n') + 1)) == settings;
}

}  // namespace

std::size_t Journal::get_prefix_size(const std::string& settings) {
  return 8 * settings.size() + 1024;  // Format 1 indents its settings.
}

bool Journal::is_resumable(std::string_view prefix, const std::string& settings) {
  if (prefix.starts_with(kSignature1)) return is_format_1_with_settings(prefix, settings);
  // The settings of a damaged journal are unknown, and none of its entries is used.
  return prefix.starts_with(format_preamble(settings)) ||
         (!prefix.empty() && !prefix.starts_with(kSignature2));
}

Journal::Journal(const CheckpointOptions& checkpoint)
    : file_(checkpoint.journal), is_persistent_(!checkpoint.journal.empty()) {
  const std::string preamble = format_preamble(checkpoint.settings);
  const std::string build = std::string(version()).append(" ").append(get_weights_checksum());
  const std::string prefix =
      file_.read(0, static_cast<std::int64_t>(get_prefix_size(checkpoint.settings)));
  if (prefix.starts_with(preamble)) {
    const auto block = read_block(file_, std::ssize(preamble));
    if (block) load_entries(block->end_offset, 2);
    if (block && block->bytes == build) {
      file_.truncate(entry_offset_);
      return;
    }
  } else if (is_format_1_with_settings(prefix, checkpoint.settings)) {
    load_entries(std::ssize(kSignature1), 1);
  }
  // Another build's rows are recomputed. Its entries still tell which output files it wrote.
  file_.truncate(0);
  file_.append(preamble);
  append_block('V', build);
  entry_offset_ = file_.size();
  for (const auto& [path, entry] : std::exchange(entries_, {}))
    end_entry(path, {.outputs = entry.fingerprints.outputs});
}

void Journal::load_entries(std::int64_t offset, int format_version) {
  entry_offset_ = offset;
  while (const std::optional<JournalBlock> block = read_block(file_, offset, format_version)) {
    offset = block->end_offset;
    if (block->kind != 'E') continue;
    const std::size_t line_end = block->bytes.find('\n');
    const std::size_t separator = block->bytes.rfind('>', line_end);
    if (line_end == std::string::npos || separator == std::string::npos) return;
    entries_[block->bytes.substr(line_end + 1)] = {
        .offset = std::exchange(entry_offset_, offset),
        .fingerprints = {.inputs = block->bytes.substr(0, separator),
                         .outputs = block->bytes.substr(separator + 1, line_end - separator - 1)}};
  }
}

void Journal::append_block(char kind, std::string_view bytes) {
  if (bytes.empty()) return;
  file_.append(format_block_header(kind, bytes));
  file_.append(bytes);
}

void Journal::end_entry(const std::string& path, const Fingerprints& fingerprints) {
  // A power cut loses at most this much work. Synchronising each entry would dominate short files.
  constexpr std::chrono::seconds kSynchronisationInterval{10};
  append_block('E', fingerprints.inputs + '>' + fingerprints.outputs + '\n' + path);
  entries_[path] = {.offset = std::exchange(entry_offset_, file_.size()),
                    .fingerprints = fingerprints};
  if (!is_persistent_ || Clock::now() - synchronised_ < kSynchronisationInterval) return;
  file_.synchronise();
  synchronised_ = Clock::now();
}

const Journal::Fingerprints* Journal::find_fingerprints(const std::string& path) const {
  const auto entry = entries_.find(path);
  return entry == entries_.end() ? nullptr : &entry->second.fingerprints;
}

void Journal::replay(const std::string& path, const RowSink& rows, const RowSink& notices) const {
  for (std::int64_t offset = entries_.at(path).offset;;) {
    const std::optional<JournalBlock> block = read_block(file_, offset);
    if (!block)
      throw OutputError("the journal was damaged at byte {} during the run; run the command again",
                        offset);
    if (block->kind == 'E') return;
    if (const RowSink& sink = block->kind == 'R' ? rows : notices) sink(block->bytes);
    offset = block->end_offset;
  }
}

}  // namespace glottis
