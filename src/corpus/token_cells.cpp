#include "token_cells.hpp"

#include <charconv>
#include <ranges>

#include "io/text.hpp"

namespace glottis {
namespace {

// A baseline is the prefix, one code for each cell, and a checksum. Each code is a number in base
// 36: an empty cell, a corrected cell, or `kFirstValueCode` plus the value in the table's steps.
constexpr std::string_view kBaselinePrefix = "v2";
constexpr int kCodeBase = 36;
constexpr std::size_t kCodeLength = 4;
constexpr unsigned kEmptyCode = 0;
constexpr unsigned kCorrectedCode = 1;
constexpr unsigned kFirstValueCode = 2;
constexpr unsigned kChecksumModulus = 1679609;  // The largest prime that a code can hold.

unsigned update_checksum(unsigned checksum, unsigned code) {
  return (checksum * 1009 + code + 1) % kChecksumModulus;
}

void append_code(std::string& text, unsigned code) {
  std::array<char, kCodeLength> digits{};
  const char* const end =
      std::to_chars(digits.data(), digits.data() + kCodeLength, code, kCodeBase).ptr;
  const std::string_view written(digits.data(), end);
  text.append(kCodeLength - written.size(), '0').append(written);
}

double round_to_table_precision(double value, std::size_t cell) {
  return std::round(value * get_cell_steps_per_hz(cell)) / get_cell_steps_per_hz(cell);
}

}  // namespace

const std::string& get_cell_column(std::size_t cell) {
  static const auto columns = [] {
    std::array<std::string, kCellCount> names{"f0"};
    for (std::size_t index = 1; index < kCellCount; ++index) {
      names[index] =
          std::format("f{}_{}", get_cell_formant(index) + 1, kTokenPoints[get_cell_point(index)]);
    }
    return names;
  }();
  return columns[cell];
}

CellSet parse_cell_set(std::string_view columns) {
  CellSet cells;
  const std::string lower = to_ascii_lower(std::string(columns));
  for (const auto column : std::views::split(lower, ' ')) {
    for (std::size_t cell = 0; cell < kCellCount; ++cell) {
      if (std::string_view(column) == get_cell_column(cell)) cells.set(cell);
    }
  }
  return cells;
}

TokenCells get_token_cells(const MeasuredToken& token) {
  TokenCells cells{.corrected = parse_cell_set(token.corrected)};
  for (std::size_t cell = 0; cell < kCellCount; ++cell) {
    const Formant formant =
        cell == kF0Cell ? Formant{.frequency = token.points[kMiddlePoint].f0}
                        : token.points[get_cell_point(cell)].formants[get_cell_formant(cell)];
    cells.values[cell] = round_to_table_precision(formant.frequency, cell);
    cells.bandwidths[cell] = round_to_table_precision(formant.bandwidth, cell);
    cells.sds[cell] = round_to_table_precision(formant.sd, cell);
  }
  return cells;
}

void correct_cell(MeasuredToken& token, std::size_t cell, double value) {
  if (cell == kF0Cell) {
    token.points[kMiddlePoint].f0 = value;
  } else {
    token.points[get_cell_point(cell)].formants[get_cell_formant(cell)] = {.frequency = value};
  }
  token.corrected.append(token.corrected.empty() ? "" : " ").append(get_cell_column(cell));
}

std::string format_baseline(const TokenCells& cells) {
  std::string text(kBaselinePrefix);
  unsigned checksum = 0;
  for (std::size_t cell = 0; cell < kCellCount; ++cell) {
    const double steps = std::round(cells.values[cell] * get_cell_steps_per_hz(cell));
    const bool is_encodable = steps >= 0 && steps < kChecksumModulus;
    const unsigned code = cells.corrected[cell] ? kCorrectedCode
                          : is_encodable        ? kFirstValueCode + static_cast<unsigned>(steps)
                                                : kEmptyCode;
    append_code(text, code);
    checksum = update_checksum(checksum, code);
  }
  append_code(text, checksum);
  return text;
}

std::optional<TokenCells> parse_baseline(std::string_view text) {
  if (text.size() != kBaselinePrefix.size() + (kCellCount + 1) * kCodeLength) return std::nullopt;
  TokenCells cells;
  cells.bandwidths.fill(kAbsent);
  cells.sds.fill(kAbsent);
  for (std::size_t cell = 0; cell < kCellCount; ++cell) {
    const char* const first = text.data() + kBaselinePrefix.size() + cell * kCodeLength;
    unsigned code = kEmptyCode;
    std::from_chars(first, first + kCodeLength, code, kCodeBase);
    cells.corrected[cell] = code == kCorrectedCode;
    cells.values[cell] =
        code < kFirstValueCode ? kAbsent : (code - kFirstValueCode) / get_cell_steps_per_hz(cell);
  }
  // Encoding again checks the prefix, every digit and the checksum.
  if (format_baseline(cells) != to_ascii_lower(std::string(text))) return std::nullopt;
  return cells;
}

}  // namespace glottis
