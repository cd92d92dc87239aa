#include "glottis/core/error.hpp"

namespace glottis {

std::string Error::format_message(std::string_view format, std::format_args arguments) {
  return std::vformat(format, arguments);
}

}  // namespace glottis
