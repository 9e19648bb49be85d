#include <fmt/core.h>

#include <algorithm>

#include "pica200/base/names.h"
#include "pica200/cli/commands.h"
#include "pica200/cli/framework/terminal.h"

namespace pica200::cli {
namespace {

struct Declared {
    Command::Help help;
    Options options;
};

/// Positional arguments are paths, unless they are a choice.
bool takes_path(const Option& option) {
    if (option.is_positional()) return option.value_name.empty();
    return std::ranges::any_of(std::array{"FILE", "FOLDER", "MODEL"},
                               [&](const char* kind) { return option.value_name.find(kind) != std::string::npos; });
}

template <class Words>
std::string with_separator(const Words& words, char separator) {
    std::string text;
    for (const auto& word : words) (text.empty() ? text : text += separator) += word;
    return text;
}

std::string backslashed(std::string_view text, std::string_view special) {
    std::string escaped;
    for (const char c : text) (special.find(c) == std::string_view::npos ? escaped : escaped += '\\') += c;
    return escaped;
}

std::string zsh_word(std::string_view text) { return '"' + backslashed(text, R"("$\`)") + '"'; }
std::string fish_word(std::string_view text) { return '"' + backslashed(text, R"("$\)") + '"'; }

std::string bash_completion(std::span<const Declared> commands) {
    std::string names;
    std::string cases;
    for (const auto& [help, options] : commands) {
        names += help.name + ' ';
        std::string flags = "--help";
        std::string arguments;
        bool has_path = false;
        for (const Option& option : options.all()) {
            const std::string values = with_separator(option.suggestions, ' ');
            if (option.is_positional()) {
                arguments += values + ' ';
                has_path = has_path || takes_path(option);
                continue;
            }
            std::vector<std::string> patterns;
            for (const std::string_view name : split_at(option.names, ',')) {
                (flags += ' ') += name;
                patterns.push_back(fmt::format("{}:{}:*", help.name, name));
            }
            if (option.value_name.empty()) continue;
            cases += fmt::format("        {}) words='{}' paths={} ;;\n", with_separator(patterns, '|'), values,
                                 takes_path(option));
        }
        cases += fmt::format("        {0}:*:-*) words='{1}' ;;\n        {0}:*) words='{2}' paths={3} ;;\n", help.name,
                             flags, arguments, has_path);
    }
    return fmt::format(R"(_pica200() {{
    local words= paths=false
    case ${{COMP_WORDS[1]}}:$3:$2 in
{}    esac
    ((COMP_CWORD > 1)) || words='{}--help --version' paths=false
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2"; $paths && compgen -f -- "$2")
}}
complete -o filenames -F _pica200 pica200
)",
                       cases, names);
}

std::string zsh_action(const Option& option) {
    const std::string values = with_separator(option.suggestions, ' ');
    if (!takes_path(option)) return values.empty() ? " " : '(' + values + ')';
    return values.empty() ? "_files" : "{compadd " + values + "; _files}";
}

std::string zsh_completion(std::span<const Declared> commands) {
    std::string names;
    std::string cases;
    for (const auto& [help, options] : commands) {
        names += "\n        " + zsh_word(help.name + ':' + help.summary);
        cases += "    " + help.name + ") _arguments --help";
        for (const Option& option : options.all()) {
            const std::string value = backslashed(option.is_positional() ? option.names : option.value_name, ":");
            const std::string action = value.empty() ? "" : ':' + value + ':' + zsh_action(option);
            for (const std::string_view name : split_at(option.names, ',')) {
                const std::string described =
                    option.is_positional() ? "" : fmt::format("{}[{}]", name, backslashed(option.help, "[]:"));
                cases +=
                    " \\\n        " + zsh_word(fmt::format("{}{}{}", option.repeats ? "*" : "", described, action));
            }
        }
        cases += " ;;\n";
    }
    return fmt::format(R"(#compdef pica200
if ((CURRENT == 2)); then
    local -a names=({})
    _describe command names
    return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)",
                       names, cases);
}

std::string fish_completion(std::span<const Declared> commands) {
    std::string script = "complete -c pica200 -f -l help\n";
    for (const auto& [help, options] : commands) {
        script += fmt::format("complete -c pica200 -f -n __fish_use_subcommand -a {} -d {}\n", help.name,
                              fish_word(help.summary));
        for (const Option& option : options.all()) {
            script += fmt::format("complete -c pica200 -n '__fish_seen_subcommand_from {}'", help.name);
            script += takes_path(option) ? " -F" : " -f";
            if (!option.is_positional()) {
                for (const std::string_view name : split_at(option.names, ','))
                    (script += name.starts_with("--") ? " -l " : " -s ") += name.substr(name.find_first_not_of('-'));
                script += (option.value_name.empty() ? " -d " : " -r -d ") + fish_word(option.help);
            }
            script += " -a " + fish_word(with_separator(option.suggestions, ' ')) + '\n';
        }
    }
    return script;
}

class CompletionCommand final : public Command {
public:
    explicit CompletionCommand(const Commands& commands) : commands_(commands) {}

    [[nodiscard]] Help help() const override {
        return {"completion",
                "Print the script with which a shell completes these commands",
                {"completion bash >> ~/.bash_completion"}};
    }

    void declare(Options& options) override {
        constexpr std::array<std::string_view, 3> kShells{"bash", "zsh", "fish"};
        options.choice("SHELL", "bash, zsh or fish", kShells, [this](std::size_t shell) { shell_ = shell; }).required();
    }

    Exit run() override {
        std::vector<Declared> declared;
        for (const auto& command : commands_) {
            declared.push_back({command->help(), {}});
            command->declare(declared.back().options);
        }
        print_result(std::array{bash_completion, zsh_completion, fish_completion}[shell_](declared));
        return Exit::Done;
    }

private:
    const Commands& commands_;
    std::size_t shell_ = 0;
};

}  // namespace

std::unique_ptr<Command> make_completion_command(const Commands& commands) {
    return std::make_unique<CompletionCommand>(commands);
}

}  // namespace pica200::cli
