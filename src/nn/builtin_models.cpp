// Embeds the files of models/ in the library.

#include "glottis/core/error.hpp"
#include "glottis/core/version.hpp"
#include "glottis/nn/mlp.hpp"

namespace glottis {
namespace {

constexpr unsigned char kClosures[] = {
#embed "../../models/closures.safetensors"
};
constexpr unsigned char kFormants[] = {
#embed "../../models/formants.safetensors"
};
constexpr unsigned char kFormantsLive[] = {
#embed "../../models/formants-live.safetensors"
};
constexpr unsigned char kGsdDnn[] = {
#embed "../../models/gsd-dnn.safetensors"
};
constexpr unsigned char kInverse[] = {
#embed "../../models/inverse.safetensors"
};
constexpr unsigned char kLength[] = {
#embed "../../models/length.safetensors"
};
constexpr unsigned char kPitch[] = {
#embed "../../models/pitch.safetensors"
};
constexpr unsigned char kPitchLive[] = {
#embed "../../models/pitch-live.safetensors"
};
constexpr unsigned char kPlp[] = {
#embed "../../models/plp.safetensors"
};
constexpr unsigned char kRastaPlp[] = {
#embed "../../models/rasta-plp.safetensors"
};
constexpr unsigned char kSource[] = {
#embed "../../models/source.safetensors"
};
constexpr unsigned char kSwDnn[] = {
#embed "../../models/sw-dnn.safetensors"
};

template <const auto& kBytes>
Mlp parse_once() {
  static const Mlp mlp = Mlp::parse({reinterpret_cast<const char*>(kBytes), sizeof kBytes});
  return mlp;
}

}  // namespace

Mlp Mlp::load_builtin(std::string_view name) {
  if (name == "closures") return parse_once<kClosures>();
  if (name == "formants") return parse_once<kFormants>();
  if (name == "formants-live") return parse_once<kFormantsLive>();
  if (name == "gsd-dnn") return parse_once<kGsdDnn>();
  if (name == "inverse") return parse_once<kInverse>();
  if (name == "length") return parse_once<kLength>();
  if (name == "pitch") return parse_once<kPitch>();
  if (name == "pitch-live") return parse_once<kPitchLive>();
  if (name == "plp") return parse_once<kPlp>();
  if (name == "rasta-plp") return parse_once<kRastaPlp>();
  if (name == "source") return parse_once<kSource>();
  if (name == "sw-dnn") return parse_once<kSwDnn>();
  throw Error("no built-in model is named '{}'", name);
}

std::string_view version() { return GLOTTIS_VERSION; }

std::string_view get_weights_checksum() { return GLOTTIS_WEIGHTS_CHECKSUM; }

}  // namespace glottis
