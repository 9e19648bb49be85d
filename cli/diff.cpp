#include "pica200/base/error.h"
#include "pica200/base/image_file.h"
#include "pica200/base/names.h"
#include "pica200/cli/commands.h"
#include "pica200/cli/framework/terminal.h"
#include "pica200/cli/options/chip_options.h"
#include "pica200/golden/compare.h"
#include "pica200/golden/plane_file.h"

namespace pica200::cli {
namespace {

class DiffCommand final : public Command {
public:
    [[nodiscard]] Help help() const override {
        return {"diff",
                "Compare two pictures",
                {"diff golden.png result.png -o difference.png",
                 "diff screenshot.bmp result.png --tolerance 2 --share 0.01 --mask hud.png"}};
    }

    void declare(Options& options) override {
        options.text("A", "", "The expected picture: PNG, BMP or another usual format", expected_).required();
        options.text("B", "", "The picture to check", actual_).required();
        options.text("-o,--output", "FILE.png", "Save a picture of the differences", output_);
        options.flag("--json", "Print JSON", prints_json_);
        options.choice("--as", "What the pictures hold; known for goldens, --raw-depth and --stencil",
                       std::array<std::string_view, 3>{"color", "depth", "stencil"},
                       [this](std::size_t position) { plane_ = static_cast<Plane>(position); });
        options.group("What may differ (nothing, by default)");
        options.whole("--tolerance", "0-254", "How far off a channel, a depth or a stencil value may be",
                      tolerance_.channel, 0, 254);
        options.real("--share", "0-0.99", "The part of the pixels that may be further off", tolerance_.share, 0, 0.99);
        options.text("--mask", "FILE.png", "Leave out the pixels where this picture is dark or transparent", mask_);
        options.flag("--ignore-alpha", "Compare colour only", tolerance_.ignore_alpha);
    }

    Exit run() override {
        require_png_name(output_);
        const PlaneFile expected = read_plane_file(expected_);
        const PlaneFile actual = read_plane_file(actual_);
        const Plane plane = plane_ ? *plane_ : common_plane(expected.plane, actual.plane);
        if (tolerance_.ignore_alpha && plane != Plane::Color)
            print_note("note: --ignore-alpha has no effect on " + enum_name(plane));
        const Image mask_image = mask_.empty() ? Image() : read_image(mask_);
        const Image* mask = mask_.empty() ? nullptr : &mask_image;
        const Comparison comparison = naming_file(
            mask_.string(), [&] { return compare_images(expected.image, actual.image, tolerance_, mask, plane); });
        if (!output_.empty() && comparison.same_size()) {
            OutputFiles outputs;
            for (const Path& input : {expected_, actual_, mask_}) outputs.protect(input);
            outputs.add(output_, encode_png(difference_image(expected.image, actual.image, tolerance_, mask, plane)));
            outputs.commit();
        } else if (!output_.empty()) {
            print_note("note: " + output_.string() + " is not written, since the sizes differ");
        }
        const auto print = is_standard_output(output_) ? print_note : print_result;
        print(prints_json_ ? comparison_as_json(comparison, plane).dump(2) : describe_comparison(comparison, plane));
        return comparison.passes ? Exit::Done : Exit::Failed;
    }

private:
    /// A file that says nothing about itself is taken to be like the other.
    [[nodiscard]] Plane common_plane(Plane expected, Plane actual) const {
        if (expected == actual || expected == Plane::Color || actual == Plane::Color) return std::max(expected, actual);
        throw Error({.file = actual_.string(),
                     .cause = "it holds " + enum_name(actual) + ", and the other picture " + enum_name(expected),
                     .remedy = "compare two of one kind, or choose one with --as"});
    }

    Path expected_;
    Path actual_;
    Path output_;
    Path mask_;
    std::optional<Plane> plane_;
    Tolerance tolerance_;
    bool prints_json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_diff_command() { return std::make_unique<DiffCommand>(); }

}  // namespace pica200::cli
