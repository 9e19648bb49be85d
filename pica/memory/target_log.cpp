#include "pica200/pica/memory/target_log.h"

#include "pica200/pica/trace/picture.h"

namespace pica200 {

void TargetLog::note_draw(const Framebuffer& target, const Counters& counters) {
    auto& [origin, frame] = entries_[target.color_address];
    const auto draw = static_cast<u32>(counters.draws);
    if (origin.first_draw == origin.end_draw || frame != counters.frames) origin.first_draw = draw;
    origin.end_draw = draw + 1;
    origin.fills = counters.fills;
    origin.location = whole_picture(target);
    frame = counters.frames;
}

void TargetLog::note_fill(AddressRange range) {
    for (auto entry = entries_.lower_bound(range.start); entry != entries_.end() && entry->first < range.end(); ++entry)
        entry->second.origin.first_draw = entry->second.origin.end_draw;
}

PictureOrigin TargetLog::origin_of(const Surface& source) const {
    const auto found = entries_.find(source.address);
    return found != entries_.end() ? found->second.origin : PictureOrigin{whole_surface(source)};
}

}  // namespace pica200
