#include "glottis/bayes/plot.hpp"
#include "glottis/core/multirate_buffer.hpp"
#include "plot/chart.hpp"

namespace glottis {

std::string plot_fit(const FormantFit& fit, const std::string& title) {
  if (!fit.problem.empty()) return to_svg(std::array{Chart{.title = title + ": " + fit.problem}});
  const auto make_waveform = [&](const char* name, const Eigen::ArrayXd& values) {
    Series series{.name = name, .points = {}};
    for (Index n = 0; n < values.size(); ++n)
      series.points.push_back({1000.0 * static_cast<double>(n) / kRate16k, values[n]});
    return series;
  };
  const PeriodModelFit& model = fit.model;
  const std::string time =
      "Time from " + std::to_string(std::lround(1000 * fit.start)) + " ms (ms)";
  std::vector<Chart> charts{
      {.title = title,
       .x_label = time,
       .y_label = "Sound",
       .series = {make_waveform("data", model.trend + model.ringing + model.residual),
                  make_waveform("fit", model.trend + model.ringing)}},
      {.title = "Parts of the fit",
       .x_label = time,
       .y_label = "Sound",
       .series = {make_waveform("trend", model.trend), make_waveform("ringing", model.ringing),
                  make_waveform("residual", model.residual)}},
      {.title = "Glottal flow, from the trend",
       .x_label = time,
       .y_label = "Share of its peak",
       .series = {make_waveform("flow", fit.flow / (fit.flow.abs().maxCoeff() + 1e-300))}}};
  for (std::size_t k = 0; k < fit.formants.size(); ++k) {
    Chart& chart =
        charts.emplace_back(Chart{.title = std::string("F").append(std::to_string(k + 1)),
                                  .x_label = "Frequency (Hz)",
                                  .y_label = "Density, over its peak",
                                  .series = {}});
    for (const auto& [name, estimate] : {std::pair{"with the source", fit.formants[k].frequency},
                                         {"plain posterior", model.formants[k].frequency}}) {
      Series& series = chart.series.emplace_back(Series{.name = name, .points = {}});
      for (int n = -40; n <= 40; ++n)
        series.points.push_back({estimate.value + 0.1 * n * estimate.sd, std::exp(-0.005 * n * n)});
    }
  }
  return to_svg(charts);
}

}  // namespace glottis
