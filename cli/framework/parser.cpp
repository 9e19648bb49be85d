#include <fmt/core.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <CLI/CLI.hpp>

#include "pica200/base/error.h"
#include "pica200/base/names.h"
#include "pica200/cli/framework/command.h"
#include "pica200/cli/framework/terminal.h"

namespace pica200::cli {
namespace {

std::string overview() {
    std::string text = R"(Start with:
  pica200 render model.glb --preset cel-hull -o model.png
  pica200 COMMAND --help

Exit codes:)";
    for (std::size_t code = 0; code < kExitMeanings.size(); ++code)
        text += fmt::format("\n  {}  {}", code, kExitMeanings[code]);
    return text;
}

/// Shows an option as "-o,--output FILE", without CLI11's notes on types and counts.
class HelpFormatter : public CLI::Formatter {
public:
    std::string make_option_opts(const CLI::Option* option) const override {
        return option->get_positional() || option->get_items_expected_max() == 0 ? "" : " " + option->get_type_name();
    }
};

void add_option(CLI::App& app, const Option& option) {
    const auto take_all = [&option](const CLI::results_t& values) {
        for (const std::string& value : values) {
            naming_file(option.is_positional() ? value : option.names.substr(option.names.rfind(',') + 1) + ' ' + value,
                        [&] { option.take(value); });
        }
        return true;
    };
    CLI::Option* added = nullptr;
    if (option.value_name.empty() && !option.is_positional()) {
        added = app.add_flag_callback(
            option.names, [&option] { option.take(""); }, option.help);
    } else {
        added = app.add_option(option.names, CLI::callback_t(take_all), option.help)->type_name(option.value_name);
        added->multi_option_policy(option.repeats ? CLI::MultiOptionPolicy::TakeAll : CLI::MultiOptionPolicy::TakeLast);
        if (option.repeats && option.is_positional()) added->expected(1, -1)->allow_extra_args();
    }
    added->required(option.is_required)->group(option.group);
}

void add_command(CLI::App& app, const Command::Help& help, const Options& options) {
    CLI::App& command = *app.add_subcommand(help.name, help.summary)->group("Commands");
    std::string examples = "Examples:";
    for (const std::string& example : help.examples) examples += "\n  pica200 " + example;
    command.footer(examples);
    for (const Option& option : options.all()) add_option(command, option);
}

/// Where CLI11 would only list the words that it did not expect, this names the nearest known one.
void refuse_extras(const CLI::App& app, const std::string& usage) {
    std::vector<std::string> extras = app.remaining();
    std::erase(extras, "--");  // it only ends the options
    if (extras.empty()) return;
    const std::string word = extras.front().substr(0, extras.front().find('='));
    const bool is_option = word.starts_with('-');
    if (!is_option && app.get_parent() != nullptr)
        throw Error({.cause = fmt::format("unexpected argument \"{}\"", extras.front()), .remedy = "see " + usage});
    std::vector<std::string> known;
    if (is_option) {
        for (const CLI::Option* option : app.get_options())
            if (option->nonpositional()) known.push_back(option->get_name());
    } else {
        for (const CLI::App* command : app.get_subcommands({})) known.push_back(command->get_name());
    }
    throw Error({.cause = fmt::format("unknown {} \"{}\"", is_option ? "option" : "command", word),
                 .remedy = list_choices(std::vector<std::string_view>(known.begin(), known.end()), word)});
}

void note_overruled_values(const CLI::App& command) {
    for (const CLI::Option* option : command.get_options()) {
        const CLI::results_t& values = option->results();
        if (option->get_multi_option_policy() == CLI::MultiOptionPolicy::TakeLast &&
            std::ranges::any_of(values, [&](const std::string& value) { return value != values.back(); }))
            print_note(
                fmt::format("note: {} is given more than once; only {} counts", option->get_name(), values.back()));
    }
}

Exit run_in_arena(Command& command, u32 threads) {
    if (threads == 0) return command.run();
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
    return tbb::task_arena(static_cast<int>(threads)).execute([&] { return command.run(); });
}

Exit parse_and_run(const Commands& commands, std::span<const char* const> arguments) {
    constexpr std::size_t kHelpColumn = 32;
    CLI::App app(PICA200_DESCRIPTION, "pica200");
    app.formatter(std::make_shared<HelpFormatter>())->allow_extras()->require_subcommand(0, 1);
    app.get_formatter()->column_width(kHelpColumn);
    app.get_formatter()->label("SUBCOMMAND", "COMMAND");
    app.set_version_flag("--version", "pica200 " PICA200_VERSION, "Print the version and exit");
    std::vector<Options> options(commands.size());
    for (std::size_t i = 0; i < commands.size(); ++i) {
        commands[i]->declare(options[i]);
        add_command(app, commands[i]->help(), options[i]);
    }
    app.footer(overview());

    const auto usage = [&] {
        const auto chosen = app.get_subcommands();
        return fmt::format("pica200 {}--help", chosen.empty() ? "" : chosen[0]->get_name() + ' ');
    };
    try {
        app.parse(static_cast<int>(arguments.size()), arguments.data());
    } catch (const CLI::Success& request) {
        app.exit(request);
        return Exit::Done;
    } catch (const CLI::ParseError& error) {
        throw Error({.cause = error.what(), .remedy = "see " + usage()});
    }
    refuse_extras(app, usage());
    for (std::size_t i = 0; i < commands.size(); ++i) {
        const CLI::App& command = *app.get_subcommand(static_cast<int>(i));
        if (!command.parsed()) continue;
        refuse_extras(command, usage());
        note_overruled_values(command);
        return run_in_arena(*commands[i], options[i].thread_count());
    }
    print_note(app.help());
    return Exit::BadInput;
}

}  // namespace

Exit run_command_line(const Commands& commands, std::span<const char* const> arguments) {
    try {
        const Exit exit = parse_and_run(commands, arguments);
        finish_output();
        return exit;
    } catch (const std::bad_alloc&) {
        print_note("pica200: there is not enough memory for this input");
    } catch (const std::exception& error) {
        print_note(fmt::format("pica200: {}", error.what()));
    }
    return Exit::BadInput;
}

}  // namespace pica200::cli
