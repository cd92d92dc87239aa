#pragma once

#include <map>
#include <memory>
#include <optional>

#include "glottis/batch/batch.hpp"
#include "glottis/pitch/closures.hpp"

namespace glottis {

/// Where a batch's pitch-synchronous methods get their closures. By default they detect their own.
class GLOTTIS_API ClosureSource {
 public:
  /// Set `BatchOptions::reserved_channel` to the same channel.
  static ClosureSource from_egg(int channel);
  /// A table with the columns `file` and `time`.
  static ClosureSource from_table(const std::filesystem::path& path, std::span<const Input> inputs,
                                  const std::string& encoding = {});

  /// Empty for the default source. Throws if the file has no closures in any other.
  [[nodiscard]] std::optional<ClosureMarks> find_marks(const FileContext& file) const;

 private:
  using Marks = std::map<std::string, std::vector<double>>;

  int egg_channel_ = 0;
  std::shared_ptr<const Marks> marks_;
};

}  // namespace glottis
