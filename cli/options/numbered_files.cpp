#include "pica200/cli/options/numbered_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "pica200/cli/framework/terminal.h"

namespace pica200::cli {

bool is_numbered(const Path& pattern) { return pattern.filename().string().find('#') != std::string::npos; }

Path numbered(const Path& pattern, u32 frame) {
    std::string name = pattern.filename().string();
    const std::size_t start = name.find('#');
    const std::size_t digits = std::min(name.find_first_not_of('#', start), name.size()) - start;
    return pattern.parent_path() / name.replace(start, digits, fmt::format("{:0{}}", frame, digits));
}

void note_stale_frames(const Path& pattern, const OutputFiles& outputs) {
    const std::size_t start = pattern.filename().string().find('#');
    const auto fits = [&](const Path& file) {
        const std::string name = file.filename().string();
        // The number may be followed by another digit of the pattern.
        for (std::size_t end = start + 1; end <= name.size(); ++end) {
            u32 frame = 0;
            std::from_chars(name.data() + start, name.data() + end, frame);
            if (numbered(pattern, frame).filename() == name) return true;
        }
        return false;
    };
    std::vector<Path> stale = entries_of(pattern.parent_path());
    std::erase_if(stale, [&](const Path& file) { return outputs.has_output(file) || !fits(file); });
    if (stale.empty()) return;
    print_note(fmt::format(
        "note: {} left from an earlier run: {}{}", counted(stale.size(), "stale frame"), stale.front().string(),
        stale.size() > 1 ? fmt::format("{} and {}", stale.size() > 2 ? ", others" : "", stale.back().string()) : ""));
}

}  // namespace pica200::cli
