#include "glottis/core/options.hpp"

#include <algorithm>
#include <memory>

#include "glottis/core/names.hpp"

namespace glottis {
namespace {

using Type = Option::Type;

// An option that reads and writes `field` as a `Stored` alternative of `Option::Value`.
template <class Stored, class Field>
Option bind_field(Option option, Field& field) {
  option.get = [&field] { return Option::Value(Stored(field)); };
  option.set = [&field](const Option::Value& value) { field = Field(std::get<Stored>(value)); };
  return option;
}

template <class Number>
Option bind_optional_number(Option option, std::optional<Number>& field) {
  option.get = [&field] { return field ? Option::Value(double(*field)) : Option::Value(); };
  option.set = [&field](const Option::Value& value) { field = Number(std::get<double>(value)); };
  return option;
}

// An option whose text cannot be recovered from the field that `apply` writes.
Option bind_text(Option option, std::string_view default_text,
                 std::function<void(const std::string&)> apply) {
  const auto text = std::make_shared<std::string>(default_text);
  option.get = [text] { return Option::Value(*text); };
  option.set = [text, apply = std::move(apply)](const Option::Value& value) {
    apply(std::get<std::string>(value));
    *text = std::get<std::string>(value);
  };
  return option;
}

void check_range(const Option& option, const Option::Value& value) {
  const auto check_number = [&](double number) {
    require(number >= option.range.min && number <= option.range.max,
            "`{}` must be from {:.10g} to {:.10g}, got {:.10g}", option.name, option.range.min,
            option.range.max, number);
    require(option.type != Type::kInteger || number == std::floor(number),
            "`{}` must be an integer, got {}", option.name, number);
  };
  if (const auto* number = std::get_if<double>(&value)) check_number(*number);
  if (const auto* numbers = std::get_if<std::vector<double>>(&value))
    std::ranges::for_each(*numbers, check_number);
}

}  // namespace

OptionList::OptionList() = default;
OptionList::~OptionList() = default;

void OptionList::add(Text name, bool& value, Text help) {
  options_.push_back(bind_field<bool>({.name = name, .help = help, .type = Type::kFlag}, value));
}

void OptionList::add_flag(Text name, Text help, std::function<void(bool)> apply) {
  options_.push_back({.name = name,
                      .help = help,
                      .type = Type::kFlag,
                      .get = [] { return Option::Value(); },
                      .set = [apply = std::move(apply)](
                                 const Option::Value& value) { apply(std::get<bool>(value)); }});
}

void OptionList::add(Text name, int& value, NumberRange range, Text help) {
  options_.push_back(bind_field<double>(
      {.name = name, .help = help, .type = Type::kInteger, .range = range}, value));
}

void OptionList::add_nonzero(Text name, int& value, NumberRange range, Text help) {
  add(name, value, range, help);
  options_.back().get = [&value] {
    return value == 0 ? Option::Value() : Option::Value(static_cast<double>(value));
  };
}

void OptionList::add(Text name, std::optional<Index>& value, NumberRange range, Text help) {
  options_.push_back(bind_optional_number(
      {.name = name, .help = help, .type = Type::kInteger, .range = range}, value));
}

void OptionList::add(Text name, std::uint64_t& value, Text help) {
  Option option = bind_field<double>(
      {.name = name, .help = help, .type = Type::kInteger, .range = {.min = 0}}, value);
  option.set = [name, set = std::move(option.set)](const Option::Value& number) {
    require(std::get<double>(number) < 0x1p53, "`{}` must be less than 2^53, got {}", name,
            std::get<double>(number));
    set(number);
  };
  options_.push_back(std::move(option));
}

void OptionList::add(Text name, double& value, NumberRange range, Text help) {
  options_.push_back(bind_field<double>(
      {.name = name, .help = help, .type = Type::kNumber, .range = range}, value));
}

void OptionList::add(Text name, std::optional<double>& value, NumberRange range, Text help) {
  options_.push_back(bind_optional_number(
      {.name = name, .help = help, .type = Type::kNumber, .range = range}, value));
}

void OptionList::add(Text name, std::vector<double>& values, NumberRange range, Text help) {
  options_.push_back(bind_field<std::vector<double>>(
      {.name = name, .help = help, .type = Type::kNumbers, .range = range}, values));
}

void OptionList::add(Text name, std::string& value, Text help) {
  options_.push_back(bind_field<std::string>({.name = name, .help = help}, value));
}

void OptionList::add(Text name, std::vector<std::string>& values, Text help) {
  options_.push_back(bind_field<std::vector<std::string>>(
      {.name = name, .help = help, .type = Type::kTexts}, values));
}

void OptionList::add(Text name, std::filesystem::path& value, Text help) {
  options_.push_back(
      bind_field<std::string>({.name = name, .help = help, .type = Type::kInputPath}, value));
}

void OptionList::add_choice(Text name, std::span<const Text> names, Text default_name, Text help,
                            std::function<void(Index)> select) {
  const std::vector<Text> choices(names.begin(), names.end());
  options_.push_back(
      bind_text({.name = name, .help = help, .type = Type::kChoice, .choices = choices},
                default_name, [=, select = std::move(select)](const std::string& choice) {
                  select(parse_enum<Index>(name, choice, choices));
                }));
}

void OptionList::add_file(Text name, Text help, std::function<void(const std::string&)> load) {
  options_.push_back(
      bind_text({.name = name, .help = help, .type = Type::kInputPath}, "", std::move(load)));
}

std::vector<std::string> OptionList::list_input_paths() const {
  std::vector<std::string> paths;
  for (const Option& option : options_) {
    if (option.type == Type::kInputPath) paths.push_back(std::get<std::string>(option.get()));
  }
  std::erase(paths, "");
  return paths;
}

void OptionList::set(Text name, const Option::Value& value) const {
  const auto option = std::ranges::find(options_, name, &Option::name);
  require(option != options_.end(), "no option is named '{}'", name);
  check_range(*option, value);
  option->set(value);
}

void OptionList::validate() const {
  for (const Option& option : options_) check_range(option, option.get());
}

}  // namespace glottis
