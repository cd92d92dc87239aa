#include "arguments.hpp"

#include <CLI/CLI.hpp>
#include <charconv>
#include <deque>

#include "glottis/core/version.hpp"

namespace glottis::cli {
namespace {

using Type = Option::Type;

std::vector<std::string> active_option_names;  // For `spell_flags`.

std::string make_flag_name(std::string_view option_name) {
  if (option_name == "threads") return "jobs";
  if (option_name == "length_cm") return "length";
  std::string name(option_name);
  std::ranges::replace(name, '_', '-');
  return name;
}

std::string replace_option_name(std::string text, std::string_view name) {
  return CLI::detail::find_and_replace(std::move(text), '`' + std::string(name) + '`',
                                       "--" + make_flag_name(name));
}

// Empty if it has none, or if it is not worth showing.
std::string format_default(const Option& option) {
  const auto format_number = [](double value) {
    return std::isfinite(value) ? CLI::detail::to_string(value) : "";
  };
  const Option::Value value = option.get();
  if (const auto* number = std::get_if<double>(&value)) return format_number(*number);
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  if (const auto* numbers = std::get_if<std::vector<double>>(&value))
    return CLI::detail::join(*numbers, format_number, ",");
  if (const auto* texts = std::get_if<std::vector<std::string>>(&value))
    return CLI::detail::join(*texts, ",");
  return "";
}

void add_flag(CLI::App& task, const Option& option, const OptionList& options) {
  constexpr std::array kPlaceholders{"",     "N",   "N",    "N,N",
                                     "TEXT", "A,B", "NAME", "FILE"};  // By `Type`.
  std::string flag = "--" + make_flag_name(option.name);
  if (flag == "--output" || flag == "--jobs" || flag == "--quiet")
    flag = flag.substr(1, 2) + ',' + flag;
  std::string help(option.help);
  for (const Option& other : options.get_options()) help = replace_option_name(help, other.name);
  if (option.type == Type::kChoice) help += ": " + CLI::detail::join(option.choices, ", ");
  if (option.type == Type::kFlag) {
    task.add_flag(flag)->description(help);
    return;
  }
  CLI::Option* added =
      task.add_option(flag)->description(help)->default_str(format_default(option));
  static const std::map<std::string_view, std::string> kPlaceholdersByName{
      {"output", "FILE"}, {"plot", "FILE.svg"}, {"resynth", "FILE"},
      {"sound", "FILE"},  {"flow", "DIR"},      {"tier", "NAME"}};
  added->type_name(kPlaceholdersByName.contains(option.name)
                       ? kPlaceholdersByName.at(option.name)
                       : kPlaceholders.at(static_cast<std::size_t>(option.type)));
  if (option.type == Type::kNumbers || option.type == Type::kTexts)
    added->delimiter(',')->take_all();
}

double parse_number(const Option& option, const std::string& argument) {
  const std::string text = CLI::detail::trim_copy(argument);
  const char* last = text.data() + text.size();
  double value = 0;
  const auto [end, failure] =
      std::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), last, value);
  require(failure == std::errc() && end == last, "`{}` must be a number, got '{}'", option.name,
          text);
  return value;
}

Option::Value parse_value(const Option& option, const CLI::Option& parsed) {
  const std::vector<std::string>& texts = parsed.results();
  if (option.type == Type::kFlag) return parsed.as<bool>();
  if (option.type == Type::kTexts) return texts;
  if (option.type == Type::kNumbers) {
    std::vector<double> numbers;
    numbers.reserve(texts.size());
    for (const std::string& text : texts) numbers.push_back(parse_number(option, text));
    return numbers;
  }
  require(texts.size() == 1, "`{}` takes one value, got {}", option.name, texts.size());
  require(!texts[0].empty(), "`{}` is empty", option.name);
  if (option.type == Type::kInteger || option.type == Type::kNumber)
    return parse_number(option, texts[0]);
  return option.type == Type::kChoice ? CLI::detail::to_lower(texts[0]) : texts[0];
}

Invocation apply_arguments(const CLI::App& task, const OptionList& options) {
  Invocation invocation;
  if (const CLI::Option* inputs = task.get_option_no_throw("INPUT"))
    invocation.inputs = inputs->results();
  for (const Option& option : options.get_options()) active_option_names.emplace_back(option.name);
  for (const Option& option : options.get_options()) {
    const std::string flag = make_flag_name(option.name);
    const CLI::Option& parsed = *task.get_option("--" + flag);
    if (parsed.count() == 0) continue;
    options.set(option.name, parse_value(option, parsed));
    invocation.settings[flag] = parsed.results();
  }
  for (const char* flag : {"output", "jobs", "quiet", "force"}) invocation.settings.erase(flag);
  invocation.option_files = options.list_input_paths();
  return invocation;
}

}  // namespace

std::string spell_flags(std::string message) {
  for (const std::string& name : active_option_names)
    message = replace_option_name(std::move(message), name);
  return message;
}

int dispatch(const std::vector<std::unique_ptr<Command>>& commands, int argc, char** argv) {
  CLI::App app("Takes speech apart into glottal source and vocal tract.", "glottis");
  app.set_version_flag("--version", "glottis " + std::string(version()));
  app.footer(
      "Example:\n  glottis formants recordings/ -o tracks.csv\n\nRun 'glottis TASK --help' for a "
      "task's options.");
  app.require_subcommand(0, 1);
  app.get_formatter()->label("SUBCOMMAND", "TASK");
  std::deque<OptionList> option_lists;
  for (const auto& command : commands) {
    const Command::Help help = command->get_help();
    CLI::App* task = app.add_subcommand(help.name, help.summary)->group("Tasks");
    task->footer(std::string("Example:\n  ") + help.example);
    OptionList& options = option_lists.emplace_back();
    if (argc < 2 || std::string_view(argv[1]) != help.name) continue;
    if (help.inputs != nullptr)
      task->add_option("INPUT")
          ->description(help.inputs)
          ->required()
          ->expected(1, -1)
          ->allow_extra_args()
          ->take_all();
    command->declare(options);
    for (const Option& option : options.get_options()) add_flag(*task, option, options);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    if (app.get_subcommands().empty())
      throw UsageError("the first argument must be a task.\n\n" + app.help());
    throw UsageError(std::string(error.what()) + "\nRun with --help to see the options.");
  }
  for (std::size_t index = 0; index < commands.size() && argc > 1; ++index) {
    if (std::string_view(argv[1]) != commands[index]->get_help().name) continue;
    return commands[index]->run(check_usage(
        [&] { return apply_arguments(*app.get_subcommands().front(), option_lists[index]); }));
  }
  throw UsageError("name a task.\n\n" + app.help());
}

}  // namespace glottis::cli
