#pragma once

#include <map>
#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "glottis/core/numbers.hpp"

namespace glottis {

/// Parses JSON, and throws unless every number is an integer.
nlohmann::json parse_integer_json(std::string_view text);

/// Reads the safetensors container: a 64-bit little-endian length, that much JSON, then the data.
/// It keeps a view of `bytes`.
class Safetensors {
 public:
  explicit Safetensors(std::span<const char> bytes);

  [[nodiscard]] const std::map<std::string, std::string>& metadata() const { return metadata_; }
  [[nodiscard]] Index tensor_count() const { return std::ssize(tensors_); }
  [[nodiscard]] const std::vector<Index>& get_shape(const std::string& name) const;
  /// A tensor's values in row-major order, all finite.
  [[nodiscard]] std::vector<float> read_values(const std::string& name) const;

 private:
  struct Tensor {
    std::string type;
    std::vector<Index> shape;
    std::span<const char> bytes;
  };

  [[nodiscard]] const Tensor& get_tensor(const std::string& name) const;

  std::map<std::string, std::string> metadata_;
  std::map<std::string, Tensor> tensors_;
};

}  // namespace glottis
