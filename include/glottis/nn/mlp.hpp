#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "glottis/core/export.hpp"
#include "glottis/nn/dense.hpp"

namespace glottis {

/// y[t] = activation(bias + Σ_k W_k·x[t + taps[k]]) + the input of the layer `skip` − 1 back.
struct MlpLayer {
  Index inputs = 0;
  Index outputs = 0;
  std::vector<Index> taps;
  bool normalise = false;  ///< Each frame of x is first divided by its RMS.
  simd::Activation activation = simd::Activation::kNone;
  Index skip = 0;                           ///< 0 adds nothing.
  std::vector<simd::PackedMatrix> weights;  ///< One for each tap.
  std::vector<float> bias;                  ///< Padded.

  [[nodiscard]] Index look_back() const { return taps.front() < 0 ? -taps.front() : 0; }
  [[nodiscard]] Index look_ahead() const { return taps.back() > 0 ? taps.back() : 0; }
};

/// A multilayer perceptron over a sequence of frames, whose layers may read neighbouring frames.
/// docs/models.md gives the file format. Copies are cheap and share the weights, which never
/// change.
class GLOTTIS_API Mlp {
 public:
  static constexpr int kFormatVersion = 1;

  /// Both validate the whole file, and throw `Error` with the cause.
  static Mlp load(const std::filesystem::path& path);
  static Mlp parse(std::span<const char> bytes);

  /// A network embedded in the library, by its name in models/.
  static Mlp load_builtin(std::string_view name);

  [[nodiscard]] const std::vector<MlpLayer>& layers() const { return contents_->layers; }
  [[nodiscard]] Index inputs() const { return layers().front().inputs; }
  [[nodiscard]] Index outputs() const { return layers().back().outputs; }
  /// How many frames before and after its own an output depends on.
  [[nodiscard]] Index look_back() const { return contents_->look_back; }
  [[nodiscard]] Index look_ahead() const { return contents_->look_ahead; }
  /// An entry of the file's metadata, or "".
  [[nodiscard]] std::string metadata(const std::string& key) const;

  /// Throws unless the network maps `inputs` values of `features` to `outputs` values of `task`.
  void expect(std::string_view features, Index inputs, std::string_view task, Index outputs) const;

 private:
  struct Contents {
    std::vector<MlpLayer> layers;
    std::map<std::string, std::string> metadata;
    Index look_back = 0;
    Index look_ahead = 0;
  };

  explicit Mlp(std::shared_ptr<const Contents> contents) : contents_(std::move(contents)) {}

  std::shared_ptr<const Contents> contents_;
};

}  // namespace glottis
