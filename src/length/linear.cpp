#include "glottis/length/linear.hpp"

#include <format>
#include <nlohmann/json.hpp>

#include "io/table_reader.hpp"
#include "io/text.hpp"

namespace glottis {
namespace {

constexpr const char* kEstimatorFormat = "glottis-linear-length";
constexpr int kEstimatorVersion = 1;

LinearLength parse_estimator(const std::string& text) {
  require(text.size() < 1 << 16, "the file is too large for a length estimator ({} bytes)",
          text.size());
  const auto json = nlohmann::json::parse(text, nullptr, false);
  require(json.is_object() && json.contains("format") && json["format"] == kEstimatorFormat,
          "the file is not a length estimator that 'glottis fit-length' wrote");
  require(json.at("version") == kEstimatorVersion,
          "version {} needs a later version of glottis; this one reads version {}",
          json.at("version").dump(), kEstimatorVersion);
  require(json.at("coefficients").size() == 4, "coefficients must have 4 values, got {}",
          json.at("coefficients").size());
  const LinearLength estimator{.coefficients = json["coefficients"].get<FourFormants>(),
                               .rmse = json.at("rmse_cm").get<double>()};
  require(estimator.rmse >= 0, "rmse_cm must not be negative, got {}", estimator.rmse);
  return estimator;
}

}  // namespace

void LinearLength::save(const std::filesystem::path& path, OverwritePolicy overwrite) const {
  const nlohmann::ordered_json json{{"format", kEstimatorFormat},
                                    {"version", kEstimatorVersion},
                                    {"coefficients", coefficients},
                                    {"rmse_cm", rmse}};
  write_file(path, json.dump(2) + '\n', overwrite);
}

LinearLength LinearLength::load(const std::filesystem::path& path) try {
  return parse_estimator(read_text(path));
} catch (const std::exception& error) {
  throw Error("{}: {}", path.string(), error.what());
}

TractTable read_tracts(const std::filesystem::path& table, const std::string& encoding) {
  const Table rows(table, {"f1", "f2", "f3", "length_cm"}, encoding);
  Index f4_row_count = 0;
  for (Index row = 0; row < rows.rows(); ++row)
    f4_row_count += is_present(rows.frequency(row, "f4")) ? 1 : 0;
  const Index formant_count = 2 * f4_row_count > rows.rows() ? 4 : 3;
  std::vector<MeasuredTract> tracts;
  for (Index row = 0; row < rows.rows(); ++row) {
    MeasuredTract tract{.formants = {}, .length_cm = rows.number(row, "length_cm")};
    if (tract.length_cm < 3 || tract.length_cm > 60)
      rows.fail(row, std::format("length_cm must be in cm, from 3 to 60, got {}", tract.length_cm));
    bool is_complete = is_present(tract.length_cm);
    for (Index n = 0; n < formant_count; ++n) {
      tract.formants[n] = rows.frequency(row, 'f' + std::to_string(n + 1));
      is_complete = is_complete && is_present(tract.formants[n]);
    }
    if (is_complete) tracts.push_back(tract);
  }
  return {.tracts = tracts, .formants = formant_count, .rows = rows.rows()};
}

}  // namespace glottis
