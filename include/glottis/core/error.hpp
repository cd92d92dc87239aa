#pragma once

#include <format>
#include <stdexcept>
#include <string>

#include "glottis/core/export.hpp"

namespace glottis {

/// The one exception that the library throws for invalid arguments and invalid input. A message
/// writes an option's name in backticks, as in "`step` must be from 0.001 to 10, got 20".
class GLOTTIS_API Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;

  template <class First, class... Rest>
  Error(std::format_string<const First&, const Rest&...> format, const First& first,
        const Rest&... rest)
      : std::runtime_error(format_message(format.get(), std::make_format_args(first, rest...))) {}

 private:
  // Compiled once, because instantiating std::vformat takes seconds in each translation unit.
  static std::string format_message(std::string_view format, std::format_args arguments);
};

/// Throws `Error` unless `condition` holds. The message is formatted only on failure.
template <class... Arguments>
void require(bool condition, std::format_string<const Arguments&...> format,
             const Arguments&... arguments) {
  if (condition) [[likely]]
    return;
  if constexpr (sizeof...(Arguments) == 0) {
    throw Error(std::string(format.get()));
  } else {
    throw Error(format, arguments...);
  }
}

}  // namespace glottis
