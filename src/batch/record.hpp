#pragma once

#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "glottis/core/error.hpp"

/// Serialises a file's unrounded results for a job's `summarise` step. Only the build that wrote a
/// record reads it. A type that is not trivially copyable needs a function `serialise(archive,
/// value)`, which passes its fields to `archive`.
namespace glottis {

template <class Archive>
class RecordArchive {
 public:
  void operator()(auto&&... values) { (transfer(values), ...); }

 private:
  template <class Value>
  void transfer(const Value& constant) {
    // A writer does not modify it, and a reader is never given a constant.
    auto& value = const_cast<Value&>(constant);
    auto& archive = static_cast<Archive&>(*this);
    if constexpr (requires { value.has_value(); }) {
      bool has_value = value.has_value();
      transfer(has_value);
      if (has_value) transfer(value ? *value : value.emplace());
    } else if constexpr (std::is_trivially_copyable_v<Value>) {
      archive.transfer_bytes(&value, sizeof value);
    } else if constexpr (requires { value.resize(0); }) {
      static_assert(std::is_trivially_copyable_v<typename Value::value_type>);
      std::size_t size = value.size();
      transfer(size);
      if (size != value.size()) value.resize(size);
      archive.transfer_bytes(value.data(), size * sizeof(typename Value::value_type));
    } else {
      serialise(archive, value);
    }
  }

  RecordArchive() = default;
  friend Archive;
};

class RecordWriter : public RecordArchive<RecordWriter> {
 public:
  RecordWriter() = default;

  void transfer_bytes(const void* data, std::size_t size) {
    bytes.append(static_cast<const char*>(data), size);
  }

  std::string bytes;
};

class RecordReader : public RecordArchive<RecordReader> {
 public:
  explicit RecordReader(std::string_view record) : bytes(record) {}

  void transfer_bytes(void* data, std::size_t size) {
    require(size <= bytes.size(),
            "the journal is from another build of glottis; delete the .glottis-run file");
    bytes.remove_prefix(bytes.copy(static_cast<char*>(data), size));
  }

  std::string_view bytes;  ///< Those that remain.
};

}  // namespace glottis
