#include "plot/chart.hpp"

#include <algorithm>
#include <cmath>
#include <locale>
#include <sstream>
#include <utility>

#include "io/text.hpp"
#include "plot/base64.hpp"
#include "plot/png.hpp"

namespace glottis {
namespace {

constexpr double kSvgWidth = 860;
constexpr double kPlotLeft = 70;
constexpr double kPlotRight = 700;
constexpr double kPlotTop = 34;
constexpr double kBottomMargin = 50;
// These stay distinct to colour-blind readers.
constexpr std::array kColours{"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                              "#e69f00", "#56b4e9", "#555555"};

std::string escape_svg_text(const std::string& text) {
  std::string result;
  for (const char c : escape_invalid_utf8(text)) {
    if (c == '<' || c == '>' || c == '&') {
      result.append("&#").append(std::to_string(c)).append(";");
    } else {
      result += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
    }
  }
  return result;
}

// Maps one dimension to pixels. Unless the chart sets a range, its limits are the round numbers
// that enclose all the values.
class Axis {
 public:
  Axis(const Chart& chart, int dimension, double start_pixel, double end_pixel)
      : start_pixel_(start_pixel), end_pixel_(end_pixel) {
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (const Series& series : chart.series) {
      for (const auto& point : series.points) {
        if (!std::isfinite(point[0] + point[1])) continue;
        low = std::min(low, point[dimension]);
        high = std::max(high, point[dimension]);
      }
    }
    if (low > high) low = high = 0;
    std::optional range = dimension == 0 ? chart.x_range : std::nullopt;
    if (chart.backdrop) range = dimension == 0 ? chart.backdrop->x_range : chart.backdrop->y_range;
    if (range) std::tie(low, high) = std::pair{(*range)[0], (*range)[1]};
    const double span =
        std::max({high - low, 1e-9 * std::abs(low), range ? 1e-12 : 1e-4 * std::abs(low) + 1e-12});
    step_ = std::pow(10, std::floor(std::log10(span / 4)));
    step_ *= span / step_ > 20 ? 5 : (span / step_ > 8 ? 2 : 1);
    low_ = range ? low : step_ * std::floor(low / step_);
    high_ = range ? low + span : std::max(step_ * std::ceil(high / step_), low_ + step_);
  }

  [[nodiscard]] std::vector<double> compute_ticks() const {
    std::vector<double> values;
    const double first = std::ceil(low_ / step_ - 1e-6);
    for (int n = 0; (first + n) * step_ < high_ + 1e-6 * step_; ++n)
      values.push_back((first + n) * step_);
    return values;
  }

  /// Values outside the axis are clamped to its limits.
  double operator()(double value) const {
    return std::lerp(start_pixel_, end_pixel_,
                     std::clamp((value - low_) / (high_ - low_), 0.0, 1.0));
  }

 private:
  double start_pixel_;
  double end_pixel_;
  double step_;
  double low_;
  double high_;
};

template <class Text>
void write_svg_text(std::ostream& svg, double x, double y, const char* style, const Text& text) {
  svg << "<text x='" << x << "' y='" << y << "' " << style << '>' << text << "</text>\n";
}

void write_svg_band(std::ostream& svg, const Series& series, const char* colour, const Axis& x,
                    const Axis& y) {
  const auto& points = series.points;
  svg << "<path fill-opacity='0.25' fill='" << colour << "' d='";
  for (std::size_t first = 0, end = 0; first < series.margins.size(); first = end + 1) {
    for (end = first;
         end < series.margins.size() && std::isfinite(points[end][1] + series.margins[end]); ++end)
      svg << (end == first ? 'M' : 'L') << x(points[end][0]) << ' '
          << y(points[end][1] + series.margins[end]);
    for (std::size_t n = end; n-- > first;)
      svg << 'L' << x(points[n][0]) << ' ' << y(points[n][1] - series.margins[n]);
  }
  svg << "'/>\n";
}

void write_svg_series(std::ostream& svg, const Series& series, const char* colour, const Axis& x,
                      const Axis& y) {
  svg << "<path fill='none' stroke-linecap='round' stroke='" << colour << "' stroke-width='"
      << (series.dots ? 4 : 1.4) << (series.reference ? "' stroke-dasharray='2 4" : "") << "' d='";
  bool is_connected = false;
  for (const auto& [x_value, y_value] : series.points) {
    const bool is_finite = std::isfinite(x_value + y_value);
    if (is_finite)
      svg << (is_connected ? 'L' : 'M') << x(x_value) << ' ' << y(y_value)
          << (series.dots ? "h0" : "");
    is_connected = is_finite && !series.dots;
  }
  svg << "'/>\n";
}

void write_svg_chart(std::ostream& svg, const Chart& chart) {
  const Axis x(chart, 0, kPlotLeft, kPlotRight);
  const double bottom = chart.height - kBottomMargin;
  const Axis y(chart, 1, bottom, kPlotTop);
  for (const double tick : x.compute_ticks()) {
    svg << "<path stroke='#ddd' d='M" << x(tick) << ' ' << kPlotTop << 'V' << bottom << "'/>\n";
    write_svg_text(svg, x(tick), bottom + 16, "text-anchor='middle'", tick + 0.0);
  }
  for (const double tick : y.compute_ticks()) {
    svg << "<path stroke='#ddd' d='M" << kPlotLeft << ' ' << y(tick) << 'H' << kPlotRight
        << "'/>\n";
    write_svg_text(svg, kPlotLeft - 6, y(tick) + 4, "text-anchor='end'", tick + 0.0);
  }
  if (chart.backdrop) {
    svg << "<image preserveAspectRatio='none' x='" << kPlotLeft << "' y='" << kPlotTop
        << "' width='" << kPlotRight - kPlotLeft << "' height='" << bottom - kPlotTop
        << "' href='data:image/png;base64,"
        << encode_base64(encode_greyscale_png(chart.backdrop->pixels)) << "'/>\n";
  }
  write_svg_text(svg, kPlotLeft, kPlotTop - 12, "font-weight='bold'", escape_svg_text(chart.title));
  write_svg_text(svg, (kPlotLeft + kPlotRight) / 2, bottom + 36, "text-anchor='middle'",
                 escape_svg_text(chart.x_label));
  write_svg_text(svg, -(kPlotTop + bottom) / 2, 16, "text-anchor='middle' transform='rotate(-90)'",
                 escape_svg_text(chart.y_label));
  for (std::size_t k = 0; k < chart.series.size(); ++k) {
    const char* colour = chart.series[k].reference ? "#222" : kColours[k % kColours.size()];
    write_svg_band(svg, chart.series[k], colour, x, y);
    write_svg_series(svg, chart.series[k], colour, x, y);
    if (chart.series[k].name.empty()) continue;
    const double legend_y = kPlotTop + 10 + 18 * static_cast<double>(k);
    svg << "<path stroke-width='4' stroke='" << colour << "' d='M" << kPlotRight + 12 << ' '
        << legend_y - 4 << "h14'/>\n";
    write_svg_text(svg, kPlotRight + 32, legend_y, "", escape_svg_text(chart.series[k].name));
  }
}

}  // namespace

std::string to_svg(std::span<const Chart> charts) {
  std::ostringstream svg;
  svg.imbue(std::locale::classic());
  svg.precision(6);
  double height = 0;
  for (const Chart& chart : charts) height += chart.height;
  svg << "<svg xmlns='http://www.w3.org/2000/svg' font-family='sans-serif' font-size='12' width='"
      << kSvgWidth << "' height='" << height
      << "'>\n<rect width='100%' height='100%' fill='white'/>\n";
  double top = 0;
  for (const Chart& chart : charts) {
    svg << "<g transform='translate(0 " << std::exchange(top, top + chart.height) << ")'>\n";
    write_svg_chart(svg, chart);
    svg << "</g>\n";
  }
  svg << "</svg>\n";
  return svg.str();
}

}  // namespace glottis
