#pragma once

#include <string>

#include "glottis/tract/area_model.hpp"
#include "plot/chart.hpp"

namespace glottis {

/// Plots five shape parameters against time. `first_index` is `kPositions` or `kAreas`.
template <class Frames, class GetShape>
Chart make_shape_chart(const std::string& title, const Frames& frames, Index first_index,
                       GetShape get_shape) {
  Chart chart{.title = title,
              .x_label = "Time (s)",
              .y_label = first_index == kPositions ? "From the glottis (cm)" : "Area (cm²)",
              .series = {}};
  for (Index k = first_index; k < first_index + 5; ++k) {
    chart.series.push_back(make_series(std::string(kShapeNames[k]), frames, [&](const auto& frame) {
      return TractShape(get_shape(frame))[k];
    }));
  }
  return chart;
}

}  // namespace glottis
