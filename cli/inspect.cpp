#include <fmt/core.h>

#include "pica200/assets/describe.h"
#include "pica200/assets/load.h"
#include "pica200/base/error.h"
#include "pica200/base/png.h"
#include "pica200/cli/commands.h"
#include "pica200/cli/framework/terminal.h"
#include "pica200/cli/options/chip_options.h"
#include "pica200/cli/options/trace_input.h"
#include "pica200/pica/language/assembler.h"
#include "pica200/pica/language/disassembler.h"
#include "pica200/pica/language/shbin.h"
#include "pica200/pica/language/t3x.h"
#include "pica200/pica/trace/citrace.h"
#include "pica200/pica/trace/listing.h"
#include "pica200/scene/preset/pass/program.h"
#include "pica200/scene/preset/preset.h"

namespace pica200::cli {
namespace {

class InspectCommand final : public Command {
public:
    [[nodiscard]] Help help() const override {
        return {"inspect",
                "Show what is in a trace, a shader, a T3X texture or a model",
                {"inspect frame.ctf", "inspect --list commands.bin --load 0x20000000:linear.bin",
                 "inspect program.shbin", "inspect atlas.t3x -o atlas.png", "inspect Knight.glb --json"}};
    }

    void declare(Options& options) override {
        options.text("FILE", "", "A trace (.ctf), a shader (.shbin or .pica), a texture (.t3x) or a model", file_);
        options.flag("--json", "Print JSON; for models", prints_json_);
        options.text("-o,--output", "FILE.png",
                     "Save the largest level of a texture, with a cube's faces below each other", output_);
        options.group("Traces");
        input_.declare(options);
    }

    Exit run() override {
        const std::string extension = lower_extension(file_);
        const bool is_model = !input_.any() && (is_built_in_model(file_) || is_model_file(file_));
        if (prints_json_ && !is_model) throw Error({.file = "--json", .cause = "only a model is listed as JSON"});
        if (!output_.empty() && extension != ".t3x")
            throw Error({.file = "--output",
                         .cause = "only a T3X texture has a picture to save",
                         .remedy = "use render or replay"});
        if (file_.empty() && !input_.any())
            throw Error({.cause = "there is nothing to inspect", .remedy = "name a file; see pica200 inspect --help"});
        if (input_.any() || extension == ".ctf") return show_trace(input_.read(file_));
        if (is_model) {
            const Model model = load_model(file_, {.stand_in_textures = true});
            print_result(prints_json_ ? model_as_json(model).dump(2) : describe_model(model));
            return Exit::Done;
        }
        const SharedBytes content(read_file(file_));
        if (is_citrace(content.view())) return show_trace(decode_citrace(content, file_));
        if (is_shbin(content.view()) || extension == ".shbin") {
            print_result(disassemble(decode_shbin(content.view(), file_)));
        } else if (extension == ".pica") {
            show_source(text_of(content.view()));
        } else if (extension == ".t3x") {
            show_texture(decode_t3x(content.view(), file_));
        } else {
            throw Error({.file = file_,
                         .cause = "this is not a trace, a shader, a T3X texture or a model",
                         .remedy = extension == ".json"
                                       ? "show a preset with pica200 presets, and a scene with pica200 check"
                                       : "name a raw command list with --list"});
        }
        return Exit::Done;
    }

private:
    [[nodiscard]] Exit show_trace(const Trace& trace) const {
        const std::string name = input_.name(file_);
        Gpu gpu;
        naming_file(name, [&] { list_trace(trace, gpu, print_result); });
        print_result(describe_counters(gpu.counters()));
        return report_diagnostics(gpu.diagnostics(), name);
    }

    void show_source(std::string_view text) const {
        AssetCache cache;
        std::vector<Path> files;
        const auto source = with_layout({file_, std::string(text)}, Preset{}.bones, {cache, files});
        print_result(disassemble(assemble(source.text, file_)));
    }

    void show_texture(const T3xTexture& texture) const {
        if (!output_.empty()) {
            require_png_name(output_);
            OutputFiles outputs;
            outputs.protect(file_);
            outputs.add(output_, encode_png(largest_level(texture)));
            outputs.commit();
        }
        (is_standard_output(output_) ? print_note : print_result)(describe_t3x(texture));
    }

    std::string file_;
    TraceInput input_;
    Path output_;
    bool prints_json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_inspect_command() { return std::make_unique<InspectCommand>(); }

}  // namespace pica200::cli
