#include <fmt/core.h>

#include "pica200/cli/commands.h"
#include "pica200/cli/framework/terminal.h"

namespace pica200::cli {
namespace {

constexpr std::string_view kManualHead = R"(.TH PICA200 1 "" "pica200 )" PICA200_VERSION R"("
.nh
.ad l
.SH NAME
pica200 \- )" PICA200_DESCRIPTION R"(
.SH SYNOPSIS
\fBpica200\fR \fICOMMAND\fR [\fIOPTIONS\fR]
.br
\fBpica200\fR [\fICOMMAND\fR] \fB\-\-help\fR
.br
\fBpica200 \-\-version\fR
.SH DESCRIPTION
Models and presets compile to command lists, shaders and GPU memory, which a simulated chip draws.
The presets are part of the program.
The tutorial and the file formats are in \fIshare/doc/pica200\fR, below the prefix of the installation.
.SH COMMANDS
)";

/// Text that roff prints as it is.
std::string roff_text(std::string_view text) {
    std::string escaped = "\\&";
    for (const char c : text) {
        const std::size_t special = std::string_view("\\-'`").find(c);
        if (special == std::string_view::npos) {
            escaped += c;
        } else {
            escaped += std::array{"\\e", "\\-", "\\(aq", "\\(ga"}[special];
        }
    }
    return escaped;
}

std::string roff_section(const Command::Help& help, const Options& options) {
    std::string usage;
    std::string entries;
    for (const Option& option : options.all()) {
        if (option.is_positional()) {
            const std::string name = option.names + (option.repeats ? "..." : "");
            usage += ' ' + (option.is_required ? name : '[' + name + ']');
        }
        entries += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff_text(option.names),
                               roff_text(option.value_name), roff_text(option.help));
    }
    std::string examples;
    for (const std::string& example : help.examples) examples += roff_text("pica200 " + example) + '\n';
    return fmt::format(".SS pica200 {}{}\n{}.\n.PP\n.RS\n.EX\n{}.EE\n.RE\n{}", help.name, usage,
                       roff_text(help.summary), examples, entries);
}

class ManualCommand final : public Command {
public:
    explicit ManualCommand(const Commands& commands) : commands_(commands) {}

    [[nodiscard]] Help help() const override {
        return {"manual", "Print the manual page, in roff", {"manual | man -l -"}};
    }

    void declare(Options& /*options*/) override {}

    Exit run() override {
        std::string page(kManualHead);
        for (const auto& command : commands_) {
            Options options;
            command->declare(options);
            page += roff_section(command->help(), options);
        }
        page += ".SH EXIT STATUS\n";
        for (std::size_t code = 0; code < kExitMeanings.size(); ++code)
            page += fmt::format(".TP\n.B {}\n{}\n", code, roff_text(kExitMeanings[code]));
        print_result(page);
        return Exit::Done;
    }

private:
    const Commands& commands_;
};

}  // namespace

std::unique_ptr<Command> make_manual_command(const Commands& commands) {
    return std::make_unique<ManualCommand>(commands);
}

}  // namespace pica200::cli
