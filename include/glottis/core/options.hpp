#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "glottis/core/error.hpp"
#include "glottis/core/numbers.hpp"

/// An options struct declares each field once, in `void declare(OptionList&)`. Range checks, the
/// command's flags and Python's keyword arguments all come from that declaration.
namespace glottis {

/// Inclusive bounds.
struct NumberRange {
  double min = -HUGE_VAL;
  double max = HUGE_VAL;
};

/// One field of an options struct, with its type erased.
struct Option {
  enum class Type : std::uint8_t {
    kFlag,
    kInteger,
    kNumber,
    kNumbers,
    kText,
    kTexts,
    kChoice,
    kInputPath
  };
  /// `std::monostate` stands for an unset optional. Integers are held as doubles.
  using Value = std::variant<std::monostate, bool, double, std::vector<double>, std::string,
                             std::vector<std::string>>;

  std::string_view name;  ///< Such as "inverse_filter", which the command spells --inverse-filter.
  std::string_view help;
  Type type = Type::kText;
  NumberRange range = {};                 ///< Of each number.
  std::vector<std::string_view> choices;  ///< For `kChoice`.
  std::function<Value()> get = nullptr;
  std::function<void(const Value&)> set = nullptr;
};

/// Refers to the fields of one or more options structs, which must outlive it.
class GLOTTIS_API OptionList {
 public:
  OptionList();
  OptionList(const OptionList&) = delete;
  OptionList& operator=(const OptionList&) = delete;
  ~OptionList();

  using Text = std::string_view;

  void add(Text name, bool& value, Text help);
  /// Calls `apply` when the flag is set or cleared.
  void add_flag(Text name, Text help, std::function<void(bool)> apply);
  void add(Text name, int& value, NumberRange range, Text help);
  /// A `value` of 0 stands for an unset option.
  void add_nonzero(Text name, int& value, NumberRange range, Text help);
  void add(Text name, std::optional<Index>& value, NumberRange range, Text help);
  /// Any value is valid in the field, but `set` takes only those that a double holds exactly.
  void add(Text name, std::uint64_t& value, Text help);
  void add(Text name, double& value, NumberRange range, Text help);
  void add(Text name, std::optional<double>& value, NumberRange range, Text help);
  void add(Text name, std::vector<double>& values, NumberRange range, Text help);
  void add(Text name, std::string& value, Text help);
  void add(Text name, std::vector<std::string>& values, Text help);
  /// The path of a file that the analysis reads.
  void add(Text name, std::filesystem::path& value, Text help);

  /// `names` are those of the enumeration's values, in order.
  template <class Enum>
  void add_enum(Text name, Enum& value, std::span<const Text> names, Text help) {
    add_choice(name, names, names[static_cast<std::size_t>(value)], help,
               [&value](Index index) { value = static_cast<Enum>(index); });
  }

  /// Calls `select` with the index of the chosen name. `default_name` may be empty.
  void add_choice(Text name, std::span<const Text> names, Text default_name, Text help,
                  std::function<void(Index)> select);

  /// A file that `Loadable::load` reads when the option is set.
  template <class Loadable>
  void add_loaded(Text name, std::optional<Loadable>& value, Text help) {
    add_file(name, help, [&value](const std::string& path) { value = Loadable::load(path); });
  }

  void add_file(Text name, Text help, std::function<void(const std::string& path)> load);

  [[nodiscard]] std::span<const Option> get_options() const { return options_; }
  /// The files that the options of type `kInputPath` name.
  [[nodiscard]] std::vector<std::string> list_input_paths() const;

  /// Throws if no option has `name`, or `value` is outside its range or choices.
  void set(Text name, const Option::Value& value) const;
  /// Throws if a field is outside its range.
  void validate() const;

 private:
  std::vector<Option> options_;
};

/// Returns `options`, or throws an error that names the field outside its range and its value.
template <class Options>
Options validate_options(Options options) {
  OptionList list;
  options.declare(list);
  list.validate();
  return options;
}

}  // namespace glottis
