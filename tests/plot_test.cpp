#include "plot/chart.hpp"
#include "support/support.hpp"

namespace glottis::test {
namespace {

using testing::HasSubstr;

TEST(Chart, BreaksLinesAtAbsentValuesAndEscapesLabels) {
  const Series series{.name = "a", .points = {{0, 0}, {4, 4}, {6, kAbsent}, {8, 8}}};
  const std::string svg = to_svg(std::array{Chart{.title = "<b>&", .series = {series}}, Chart{}});
  EXPECT_THAT(svg, HasSubstr("d='M70 250L385 142M700 34'"));
  EXPECT_THAT(svg, HasSubstr(">&#60;b&#62;&#38;<"));
  EXPECT_THAT(svg, testing::Not(HasSubstr("nan")));
}

}  // namespace
}  // namespace glottis::test
