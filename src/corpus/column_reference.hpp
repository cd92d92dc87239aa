#pragma once

#include <string>

namespace glottis {

/// The text of docs/columns.md: every task's columns, as Markdown.
std::string format_column_reference();

}  // namespace glottis
