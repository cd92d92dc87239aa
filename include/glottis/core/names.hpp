#pragma once

#include <span>
#include <string>
#include <string_view>

#include "glottis/core/error.hpp"

namespace glottis {

/// The value of an enumeration whose `names` are in its order. `option` is for the error message.
template <class Enum>
Enum parse_enum(std::string_view option, std::string_view name,
                std::span<const std::string_view> names) {
  std::string choices;
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (names[index] == name) return static_cast<Enum>(index);
    choices.append(index == 0 ? "" : ", ").append(names[index]);
  }
  throw Error("`{}` must be one of {}, got '{}'", option, choices, name);
}

}  // namespace glottis
