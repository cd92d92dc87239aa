#include "plot/png.hpp"

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#include <stb_image_write.h>

#include "glottis/core/error.hpp"

namespace glottis {

std::string encode_greyscale_png(const Backdrop::Pixels& pixels) {
  std::string bytes;
  const auto append = [](void* context, void* data, int size) {
    static_cast<std::string*>(context)->append(static_cast<const char*>(data), size);
  };
  require(stbi_write_png_to_func(append, &bytes, static_cast<int>(pixels.rows()),
                                 static_cast<int>(pixels.cols()), 1, pixels.data(), 0) != 0,
          "out of memory encoding a PNG image of {} by {} pixels", pixels.rows(), pixels.cols());
  return bytes;
}

}  // namespace glottis
