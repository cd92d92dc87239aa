#include "glottis/control/plots.hpp"

#include <algorithm>
#include <functional>

#include "control/shape_chart.hpp"

namespace glottis {

std::string plot_shapes(std::span<const ShapeFrame> frames, const std::string& title) {
  Chart formants{.title = title, .x_label = "Time (s)", .y_label = "Frequency (Hz)", .series = {}};
  for (Index k = 0; k < 3; ++k) {
    formants.series.push_back(
        make_series('F' + std::to_string(k + 1) + " of the shape", frames,
                    [&](const ShapeFrame& frame) { return frame.formants[k]; }));
  }
  for (Index k = 0; k < 3; ++k) {
    formants.series.push_back(
        make_series(k == 0 ? "heard" : "", frames,
                    [&](const ShapeFrame& frame) { return frame.heard.formants[k].frequency; }));
    formants.series.back().reference = true;
  }

  Chart tracts{.title = "The tract, at its loudest in each fifth of the time",
               .x_label = "From the glottis (cm)",
               .y_label = "Area (cm²)",
               .series = {}};
  for (std::size_t segment_index = 0; segment_index < 5; ++segment_index) {
    const auto segment = frames.first(frames.size() * (segment_index + 1) / 5)
                             .subspan(frames.size() * segment_index / 5);
    const auto loudest = std::ranges::max_element(segment, {}, &ShapeFrame::level);
    if (loudest == segment.end() || !loudest->has_shape()) continue;
    Series& outline = tracts.series.emplace_back();
    outline.name = std::to_string(std::lround(1000 * loudest->time)) + " ms";
    for (int n = 0; n <= 100; ++n) {
      const double x = loudest->shape[kPositions + kLips] * n / 100;
      outline.points.push_back({x, interpolate_area(loudest->shape, x)});
    }
  }
  const auto get_frame_shape = std::mem_fn(&ShapeFrame::shape);
  return to_svg(std::array{formants,
                           make_shape_chart("Places", frames, kPositions, get_frame_shape),
                           make_shape_chart("Areas", frames, kAreas, get_frame_shape), tracts});
}

std::string plot_experiment(const ControlTrace& trace, const std::string& title) {
  std::vector<Chart> charts;
  for (Index k = 0; k < 2; ++k) {
    const auto make_formant_series = [&](const char* name, Eigen::Array3d ControlFrame::* field) {
      return make_series(name, trace.frames,
                         [&](const ControlFrame& frame) { return (frame.*field)[k]; });
    };
    charts.push_back({.title = k == 0 ? title : "",
                      .x_label = "Time (s)",
                      .y_label = k == 0 ? "F1 (Hz)" : "F2 (Hz)",
                      .series = {make_formant_series("spoken", &ControlFrame::formants),
                                 make_formant_series("heard, late", &ControlFrame::heard),
                                 make_formant_series("target", &ControlFrame::target)}});
    charts.back().series.back().reference = true;
  }
  const auto compute_commanded_shape = [](const ControlFrame& frame) {
    return AreaPlant::compute_shape(frame.command);
  };
  charts.push_back(
      make_shape_chart("Commanded places", trace.frames, kPositions, compute_commanded_shape));
  charts.push_back(
      make_shape_chart("Commanded areas", trace.frames, kAreas, compute_commanded_shape));
  return to_svg(charts);
}

}  // namespace glottis
