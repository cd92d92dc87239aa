#pragma once

#include <Eigen/Core>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace glottis {

struct Series {
  std::string name;
  std::vector<std::array<double, 2>> points;  ///< A point with an absent value breaks the line.
  bool dots = false;
  bool reference = false;       ///< Draws a thin, dark, dashed line, for reference values.
  std::vector<double> margins;  ///< Half-widths of a band around each point.
};

/// `value(frame)` against each frame's time.
template <class Frames, class Value>
Series make_series(std::string name, const Frames& frames, Value value) {
  Series series{.name = std::move(name), .points = {}};
  for (const auto& frame : frames) series.points.push_back({frame.time, value(frame)});
  return series;
}

/// A greyscale image behind a chart. It sets the chart's axes.
struct Backdrop {
  using Pixels = Eigen::Array<std::uint8_t, Eigen::Dynamic, Eigen::Dynamic>;

  std::array<double, 2> x_range;
  std::array<double, 2> y_range;
  Pixels pixels;  ///< Indexed by x, and by y from the top; 255 is white.
};

struct Chart {
  std::string title;
  std::string x_label;
  std::string y_label;
  std::vector<Series> series;
  std::optional<Backdrop> backdrop;
  std::optional<std::array<double, 2>> x_range;  ///< By default, it spans all the points.
  double height = 300;
};

/// Returns an SVG document with the charts stacked vertically. Names and labels are text elements.
std::string to_svg(std::span<const Chart> charts);

}  // namespace glottis
