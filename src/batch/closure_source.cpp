#include "glottis/batch/closure_source.hpp"

#include "analysis/frame_analyses.hpp"
#include "io/chunk_reader.hpp"
#include "io/keyed_table.hpp"

namespace glottis {

ClosureSource ClosureSource::from_egg(int channel) {
  ClosureSource source;
  source.egg_channel_ = channel;
  return source;
}

ClosureSource ClosureSource::from_table(const std::filesystem::path& path,
                                        std::span<const Input> inputs,
                                        const std::string& encoding) {
  ClosureSource source;
  source.marks_ = std::make_shared<const Marks>(read_marks(path, inputs, encoding));
  return source;
}

std::optional<ClosureMarks> ClosureSource::find_marks(const FileContext& file) const {
  constexpr double kEndToleranceSeconds = 0.1;
  if (marks_) {
    const auto entry = marks_->find(file.path);
    require(entry != marks_->end(), "the `marks` table has no closures for it");
    require(entry->second.back() <= file.reader.duration() + kEndToleranceSeconds,
            "its `marks` run to {}, past its end at {:.3f} s; they must be in seconds",
            entry->second.back(), file.reader.duration());
    return ClosureMarks{.times = entry->second};
  }
  if (egg_channel_ == 0) return std::nullopt;
  const StageOptions stages{.gci = {.method = ClosureMethod::kEgg}};
  ChunkReader chunks(file.reader, egg_channel_);
  ClosureMarks marks{.from_egg = true};
  AnalysisRunner runner;
  runner.add(ClosureAnalysis(), marks.times);
  runner.run({.info = {.sample_rate = file.reader.rate(),
                       .sample_count = file.reader.size(),
                       .channel = egg_channel_},
              .stages = stages,
              .read_chunk = [&](const Chunk& chunk) { return chunks.read(chunk); }});
  require(!marks.times.empty(), "`egg_channel` {} shows no closures", egg_channel_);
  return marks;
}

}  // namespace glottis
