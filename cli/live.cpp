#include "live.hpp"

#include <utility>

#include "console.hpp"
#include "glottis/formants/live.hpp"
#include "platform/system.hpp"
#include "table/task_columns.hpp"

namespace glottis::cli {
namespace {

// `header` is written and cleared once the sound has opened, so that a bad one prints nothing.
void track_live_input(const Input& input, int raw_rate, const BatchOptions& options,
                      std::string& header, OutputFile& table) {
  require(input.error_message.empty(), "{}", input.error_message);
  const bool is_piped = input.path == kStandardInputPath;
  SoundReader reader = is_piped ? SoundReader::standard_input(raw_rate) : SoundReader(input.path);
  const ChannelChoice choice = is_piped ? ChannelChoice{.channel = std::max(options.channel, 1)}
                                        : resolve_channel(reader, options);
  if (choice.competitor != 0) print_message(input.path + ": " + choice.notice());
  if (options.channel == 0 && is_piped && reader.channels() > 1)
    print_message("analysing channel 1 of " + std::to_string(reader.channels()) +
                  " (--channel picks another)");
  reader.read_channel(choice.channel, {});

  table.write(std::exchange(header, {}));
  LiveTracker tracker(reader.rate());
  const ColumnList<FormantFrame> columns = make_formant_columns();
  bool has_ended = false;
  const auto write_frame = [&](const FormantFrame& frame) {
    has_ended = frame.time + 1e-9 >= options.range.end;
    if (options.range.contains(frame.time + 1e-9))
      table.write(format_csv_rows(columns.tabulate({&frame, 1}, input.path)));
  };
  std::vector<float> block(reader.rate() / 200);
  while (!has_ended) {
    const Index count = is_termination_pending() ? 0 : reader.read_channel(choice.channel, block);
    // "RIFF", as two samples.
    const bool has_header =
        reader.position() == count && block[0] * 32768 == 0x4952 && block[1] * 32768 == 0x4646;
    require(raw_rate == 0 || !has_header, "it has a WAV header, so leave out --rate");
    if (count == 0) return tracker.finish(write_frame);
    tracker.push(std::span(block).first(count), write_frame);
  }
}

}  // namespace

void track_live(const std::vector<Input>& inputs, int raw_rate, const BatchOptions& options,
                OutputFile& table) {
  std::string header =
      format_table_header(join_column_names(make_formant_columns().get_schema()), options.style);
  defer_termination_signals();
  for (const Input& input : inputs) {
    if (is_termination_pending()) break;
    try {
      track_live_input(input, raw_rate, options, header, table);
    } catch (const OutputError&) {
      throw;
    } catch (const Error& error) {
      if (header.empty()) table.commit();
      raise_pending_termination();
      throw Error("{}: {}", input.path == kStandardInputPath ? "standard input" : input.path,
                  error.what());
    }
  }
  if (header.empty()) table.commit();
  raise_pending_termination();
}

}  // namespace glottis::cli
