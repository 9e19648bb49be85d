#include "pica200/assets/import/formats/mtl.h"

#include <fmt/core.h>

#include <cmath>
#include <limits>
#include <map>

#include "pica200/assets/import/file_names.h"
#include "pica200/assets/import/formats/words.h"
#include "pica200/base/error.h"
#include "pica200/base/names.h"

namespace pica200 {
namespace {

struct MtlOption {
    std::string_view name;
    int numbers;                ///< the most that it takes; with 0 it takes one word
    std::string_view harmless;  ///< the arguments with which it changes nothing
};

constexpr std::array<MtlOption, 14> kMtlOptions{{{"-s", 3, ""},
                                                 {"-o", 3, ""},
                                                 {"-clamp", 0, ""},
                                                 {"-t", 3, "0 0 0"},
                                                 {"-mm", 2, "0 1"},
                                                 {"-bm", 1, "1"},
                                                 {"-boost", 1, "0"},
                                                 {"-blendu", 0, "on"},
                                                 {"-blendv", 0, "on"},
                                                 {"-cc", 0, "off"},
                                                 {"-imfchan", 0, "l"},
                                                 {"-colorspace", 0, "srgb"},
                                                 {"-texres", 0, ""},
                                                 {"-type", 0, ""}}};

const MtlOption* mtl_option_at(std::string_view line) {
    const std::string_view word = take_word(line);
    const auto* option = std::ranges::find_if(kMtlOptions, [&](const MtlOption& o) { return same_name(o.name, word); });
    return option == kMtlOptions.end() ? nullptr : option;
}

/// Exporters also write a plus sign, and the decimal comma of their user's language.
std::optional<float> take_mtl_number(std::string_view& line) {
    std::string_view rest = line;
    std::string word(take_word(rest));
    std::ranges::replace(word, ',', '.');
    const auto number = number_in<double>(std::string_view(word).substr(word.starts_with('+') ? 1 : 0));
    if (!number || !(std::abs(*number) <= std::numeric_limits<float>::max())) return std::nullopt;
    line = rest;
    return static_cast<float>(*number);
}

/// A map's file may be called "Map #1.png", so there a comment starts only at a lone '#' or after the file's extension.
std::string_view without_mtl_comment(std::string_view line, bool names_file) {
    if (!names_file) return without_blanks(line.substr(0, line.find('#')));
    bool after_extension = false;
    for (std::string_view rest = line; !rest.empty();) {
        std::string_view word = take_word(rest);
        if (word == "#" || (after_extension && word.starts_with('#')))
            return without_blanks({line.data(), word.data()});
        after_extension |= word.find('.') != std::string_view::npos && !take_mtl_number(word);
    }
    return without_blanks(line);
}

class MtlReader {
public:
    MtlReader(const Path& file, bool linear) : file_(file), linear_(linear) {}

    std::vector<MaterialSpec> read(std::string_view text) {
        for (; !text.empty(); ++line_number_) {
            std::string_view line = take_line(text);
            const std::string keyword = lower_case(take_word(line));
            if (keyword == "newmtl") {
                start_material(without_blanks(line));
            } else if (!materials_.empty()) {
                const bool names_file = keyword.starts_with("map_") || keyword == "bump" || keyword == "norm";
                read_statement(keyword, without_mtl_comment(line, names_file), materials_[current_]);
            }
        }
        return std::move(materials_);
    }

private:
    [[noreturn]] void refuse(std::string cause, std::string remedy) const {
        throw Error({file_.string(), std::to_string(line_number_), std::move(cause), std::move(remedy)});
    }

    void remark(MapSpec& map, std::string_view cause, std::string remedy) const {
        map.remarks.push_back({"map-option",
                               fmt::format("{}: line {}: {}", as_utf8(file_.filename().string()), line_number_, cause),
                               std::move(remedy)});
    }

    /// A name that comes again goes on with the same material.
    void start_material(std::string_view name) {
        const auto [place, fresh] = numbers_.try_emplace(name, materials_.size());
        current_ = place->second;
        has_dissolve_ = false;
        if (!fresh) return;
        materials_.push_back(blank_mtl_material(name));
        materials_.back().is_linear = linear_;
        materials_.back().zero_is_clear = linear_;  // only Blender writes linear colours
        materials_.back().tints_map = !linear_;     // in Blender a map takes the colour's place
    }

    void read_statement(const std::string& keyword, std::string_view line, MaterialSpec& material) {
        if (line.empty()) return;
        if (keyword == "kd") material.diffuse = read_color(line);
        if (keyword == "ke") material.emissive = read_color(line);
        // Exporters disagree on which end of Tr is clear, so d wins.
        if (keyword == "tr" && !has_dissolve_) material.opacity = 1 - require_number(line);
        if (keyword == "d") {
            if (line.starts_with("-halo")) take_word(line);
            material.opacity = require_number(line);
            has_dissolve_ = true;
        }
        if (keyword == "map_kd") material.color_map = read_map(line);
        if (keyword == "map_ke" || keyword == "map_emissive") material.emissive_map = read_map(line);
        if (keyword == "norm" || keyword == "map_kn") material.normal_map = read_map(line);
        if (keyword == "bump" || keyword == "map_bump") material.height_map = read_map(line);
        if (keyword == "map_d") material.opacity_map = read_map(line);
    }

    float require_number(std::string_view& line) const {
        const std::optional<float> number = take_mtl_number(line);
        if (!number) {
            refuse(fmt::format("expected a number, not \"{}\"", as_utf8(take_word(line))),
                   "write an opacity as one number from 0 to 1, and a colour as red, green and blue");
        }
        return *number;
    }

    /// One number is a grey.
    [[nodiscard]] glm::vec3 read_color(std::string_view line) const {
        glm::vec3 color(require_number(line));
        if (line.empty()) return color;
        color.g = require_number(line);
        color.b = require_number(line);
        return color;
    }

    /// Options stand before the file's name, or after it. The name may hold blanks.
    [[nodiscard]] MapSpec read_map(std::string_view line) const {
        MapSpec map{.named_in = file_};
        while (mtl_option_at(line) != nullptr) read_option(line, map);
        line = without_blanks(line);
        const char* const start = line.data();
        while (!line.empty() && mtl_option_at(line) == nullptr) take_word(line);
        map.file.assign(start, line.data());
        while (mtl_option_at(line) != nullptr) read_option(line, map);
        const bool starts_with_option = map.file.starts_with('-') && map.file.find(' ') != std::string::npos;
        if (starts_with_option || !line.empty()) {
            if (starts_with_option) line = map.file;
            refuse(fmt::format("\"{}\" is not an option of a map", as_utf8(take_word(line))), "remove it");
        }
        if (map.file.empty()) remark(map, "the map names no file", "add the file's name, or remove the line");
        return map;
    }

    void read_option(std::string_view& line, MapSpec& map) const {
        const MtlOption& option = *mtl_option_at(line);
        const char* const start = take_word(line).data();
        const std::string_view word = option.numbers == 0 ? take_word(line) : "";
        std::vector<float> numbers;
        if (option.numbers > 0) numbers.push_back(require_number(line));
        while (std::ssize(numbers) < option.numbers) {
            const std::optional<float> number = take_mtl_number(line);
            if (!number) break;
            numbers.push_back(*number);
        }

        glm::mat3x2& transform = map.placement.transform;
        if (option.name == "-s") {
            transform[0].x = numbers[0];
            transform[1].y = numbers.size() > 1 ? numbers[1] : 1;
        } else if (option.name == "-o") {
            transform[2] = {numbers[0], numbers.size() > 1 ? numbers[1] : 0};
        } else if (option.name == "-clamp") {
            const bool on = same_name(word, "on");
            if (!on && !same_name(word, "off")) refuse("-clamp must be followed by on or off", "add one of them");
            map.placement.wrap_u = map.placement.wrap_v = on ? MapWrap::Clamp : MapWrap::Repeat;
        } else if (!is_harmless(option, word, numbers)) {
            remark(map, fmt::format("\"{}\" is not applied", as_utf8({start, line.data()})),
                   "paint its effect into the image, and remove the option");
        }
    }

    static bool is_harmless(const MtlOption& option, std::string_view word, const std::vector<float>& numbers) {
        std::string_view harmless = option.harmless;
        if (option.numbers == 0) return same_name(word, harmless);
        return std::ranges::all_of(numbers, [&](float number) { return number == take_mtl_number(harmless); });
    }

    const Path& file_;
    bool linear_;
    std::size_t line_number_ = 1;
    std::vector<MaterialSpec> materials_;
    std::map<std::string_view, std::size_t> numbers_;
    std::size_t current_ = 0;
    bool has_dissolve_ = false;
};

}  // namespace

std::optional<bool> has_linear_header(std::string_view text) {
    std::optional<bool> linear;
    while (!text.empty()) {
        std::string_view line = without_blanks(take_line(text));
        if (line.empty()) continue;
        if (!line.starts_with('#')) break;
        line.remove_prefix(1);
        // Older releases, whose colours are not light, write "Blender3D" instead.
        linear = linear.value_or(false) || take_word(line) == "Blender";
    }
    return linear;
}

MaterialSpec blank_mtl_material(std::string_view name) {
    constexpr float kUnstatedGrey = 0.6F;
    return {.name = std::string(name), .diffuse = glm::vec3(kUnstatedGrey), .tints_map = true};
}

std::vector<MaterialSpec> read_mtl(std::string_view text, const Path& file, bool model_is_linear) {
    return MtlReader(file, has_linear_header(text).value_or(model_is_linear)).read(text);
}

}  // namespace pica200
