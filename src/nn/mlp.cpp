#include "glottis/nn/mlp.hpp"

#include <algorithm>

#include <functional>
#include <nlohmann/json.hpp>

#include "glottis/core/error.hpp"
#include "io/read_file.hpp"
#include "safetensors.hpp"

namespace glottis {
namespace {

constexpr std::uintmax_t kMaxFileMebibytes = 256;
constexpr Index kMaxLayerCount = 256;
constexpr Index kMaxLayerWidth = 8192;
constexpr Index kMaxTapCount = 64;
constexpr Index kMaxContextFrames = 1000;

// A range formatter or the JSON serialiser would add seconds of compile time.
std::string format_index_list(const std::vector<Index>& values) {
  std::string text;
  for (const Index value : values) text += (text.empty() ? "" : ", ") + std::to_string(value);
  return "[" + text + "]";
}

simd::Activation parse_activation(const std::string& name) {
  if (name == "none") return simd::Activation::kNone;
  if (name == "relu") return simd::Activation::kRelu;
  if (name == "tanh") return simd::Activation::kTanh;
  throw Error("the activation is '{}'; it must be none, relu or tanh", name);
}

MlpLayer read_layer(const Safetensors& file, const nlohmann::json& description, Index index) {
  MlpLayer layer;
  description.at("taps").get_to(layer.taps);
  description.at("normalise").get_to(layer.normalise);
  description.at("skip").get_to(layer.skip);
  layer.activation = parse_activation(description.at("activation").get<std::string>());
  const Index taps = std::ssize(layer.taps);
  require(taps >= 1 && taps <= kMaxTapCount, "taps must have 1 to {} entries, got {}", kMaxTapCount,
          taps);
  require(std::ranges::adjacent_find(layer.taps, std::greater_equal()) == layer.taps.end() &&
              layer.taps.front() >= -kMaxContextFrames && layer.taps.back() <= kMaxContextFrames,
          "taps must be ascending and within {} frames, got {}", kMaxContextFrames,
          format_index_list(layer.taps));

  const std::string prefix = "layers." + std::to_string(index);
  const std::vector<Index>& shape = file.get_shape(prefix + ".weight");
  require(shape.size() == 2 && shape[1] % taps == 0,
          "the weight's shape must be [outputs, {} taps × inputs], got {}", taps,
          format_index_list(shape));
  layer.outputs = shape[0];
  layer.inputs = shape[1] / taps;
  require(std::min(layer.inputs, layer.outputs) >= 1 &&
              std::max(layer.inputs, layer.outputs) <= kMaxLayerWidth,
          "inputs and outputs must each be from 1 to {}, got {} and {}", kMaxLayerWidth,
          layer.inputs, layer.outputs);
  const std::vector<Index>& bias_shape = file.get_shape(prefix + ".bias");
  require(bias_shape == std::vector{layer.outputs}, "the bias's shape must be [{}], got {}",
          layer.outputs, format_index_list(bias_shape));

  const std::vector<float> weights = file.read_values(prefix + ".weight");
  for (Index tap = 0; tap < taps; ++tap) {
    layer.weights.emplace_back(&weights[tap * layer.inputs], layer.outputs, layer.inputs, shape[1]);
  }
  layer.bias = file.read_values(prefix + ".bias");
  layer.bias.resize(simd::padded(layer.outputs));
  return layer;
}

void check_last_connection(const std::vector<MlpLayer>& layers) {
  const Index count = std::ssize(layers);
  const MlpLayer& layer = layers.back();
  if (count > 1) {
    require(layers[count - 2].outputs == layer.inputs,
            "inputs must equal the previous layer's {} outputs, got {}", layers[count - 2].outputs,
            layer.inputs);
  }
  require(layer.skip == 0 || (layer.skip > 0 && layer.skip <= count &&
                              layers[count - layer.skip].inputs == layer.outputs),
          "skip must be 0 or refer to a layer with {} inputs, got {}", layer.outputs, layer.skip);
}

std::vector<MlpLayer> read_layers(const Safetensors& file, const std::string& list) {
  const auto descriptions = parse_integer_json(list);
  require(descriptions.is_array(), "layers must be a JSON array, got {}", descriptions.type_name());
  require(!descriptions.empty() && std::ssize(descriptions) <= kMaxLayerCount,
          "layers must have 1 to {} entries, got {}", kMaxLayerCount, descriptions.size());
  std::vector<MlpLayer> layers;
  for (const auto& description : descriptions) {
    const Index index = std::ssize(layers);
    try {
      layers.push_back(read_layer(file, description, index));
      check_last_connection(layers);
    } catch (const Error& error) {
      throw Error("layer {}: {}", index, error.what());
    }
  }
  require(file.tensor_count() == 2 * std::ssize(layers), "{} layers need {} tensors, got {}",
          layers.size(), 2 * layers.size(), file.tensor_count());
  return layers;
}

}  // namespace

Mlp Mlp::parse(std::span<const char> bytes) try {
  const Safetensors file(bytes);
  const auto contents = std::make_shared<Contents>();
  contents->metadata = file.metadata();
  Mlp mlp(contents);
  require(mlp.metadata("format") == "glottis-mlp",
          "not a glottis model: format must be 'glottis-mlp', got '{}'", mlp.metadata("format"));
  require(mlp.metadata("version") == std::to_string(kFormatVersion),
          "the model's format version is '{}'; this glottis reads version {}",
          mlp.metadata("version"), kFormatVersion);
  contents->layers = read_layers(file, mlp.metadata("layers"));
  for (const MlpLayer& layer : contents->layers) {
    contents->look_back += layer.look_back();
    contents->look_ahead += layer.look_ahead();
  }
  require(std::max(mlp.look_back(), mlp.look_ahead()) <= kMaxContextFrames,
          "look-back and look-ahead must each be at most {} frames, got {} and {}",
          kMaxContextFrames, mlp.look_back(), mlp.look_ahead());
  require(mlp.metadata("look_ahead") == std::to_string(mlp.look_ahead()),
          "look_ahead must be {}, the sum of the layers' look-ahead, got '{}'", mlp.look_ahead(),
          mlp.metadata("look_ahead"));
  return mlp;
} catch (const nlohmann::json::exception& error) {
  throw Error("the model's header is malformed: {}", error.what());
}

Mlp Mlp::load(const std::filesystem::path& path) try {
  return parse(read_file(path, kMaxFileMebibytes));
} catch (const Error& error) {
  throw Error("{}: {}", path.string(), error.what());
}

std::string Mlp::metadata(const std::string& key) const {
  const auto entry = contents_->metadata.find(key);
  return entry == contents_->metadata.end() ? "" : entry->second;
}

void Mlp::expect(std::string_view features, Index inputs, std::string_view task,
                 Index outputs) const {
  require(metadata("features") == features && this->inputs() == inputs &&
              metadata("task") == task && this->outputs() == outputs,
          "the model maps {} values of '{}' to {} of '{}'; this analysis needs {} values of '{}' "
          "to {} of '{}'",
          this->inputs(), metadata("features"), this->outputs(), metadata("task"), inputs, features,
          outputs, task);
}

}  // namespace glottis
