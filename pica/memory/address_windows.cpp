#include "pica200/pica/memory/address_windows.h"

#include <sys/mman.h>

#include <cstring>

namespace pica200 {
namespace {

constexpr u64 kHugePage = u64{2} << 20;
/// A bank up to this size is one window. VRAM is, so its buffers never move.
constexpr u64 kWholeBankBytes = 4 * kHugePage;

/// Starts on a huge page, and can be read a little beyond both ends.
std::shared_ptr<u8> map_bytes(std::size_t size) {
    const std::size_t mapped = size + kHugePage + 2 * std::size_t{4096};
    void* mapping = mmap(nullptr, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
    madvise(mapping, mapped, MADV_HUGEPAGE);  // faulting in small pages takes longer than drawing a frame
#endif
    const std::size_t to_huge_page = kHugePage - reinterpret_cast<std::uintptr_t>(mapping) % kHugePage;
    return {static_cast<u8*>(mapping) + to_huge_page, [=](u8* /*bytes*/) { munmap(mapping, mapped); }};
}

}  // namespace

bool AddressWindows::holds(AddressRange range) const {
    const auto found = windows_.upper_bound(range.start);
    return found != windows_.end() && found->second.range.contains(range);
}

std::shared_ptr<u8> AddressWindows::locate(AddressRange range, AddressRange bank, const AddressSpans& defined) {
    Window& window = holds(range) ? windows_.upper_bound(range.start)->second : open(range, bank, defined);
    window.is_used = true;
    return {window.bytes, window.bytes.get() + (range.start - window.range.start)};
}

AddressWindows::Window& AddressWindows::open(AddressRange range, AddressRange bank, const AddressSpans& defined) {
    u64 start = range.start;
    u64 end = range.end();
    const auto take_in_overlapped = [&] {
        u64 largest = 0;
        for (const auto& [window_end, window] : windows_) {
            if (!window.range.overlaps({start, end - start})) continue;
            start = std::min(start, window.range.start);
            end = std::max(end, window_end);
            largest = std::max(largest, window.range.size);
        }
        return largest;
    };
    // A window that has to grow gets room to spare, so that a walk through memory does not copy it at every step.
    const u64 spare = bank.size <= kWholeBankBytes ? bank.size : take_in_overlapped() / 4 / kHugePage * kHugePage;
    start = std::max(bank.start, (start - spare) / kHugePage * kHugePage);
    end = std::min(bank.end(), round_up(end + spare, kHugePage));
    take_in_overlapped();

    Window joined{{start, end - start}, map_bytes(end - start)};
    for (auto old = windows_.upper_bound(start); old != windows_.end() && old->first <= end;
         old = windows_.erase(old)) {
        const Window& window = old->second;
        for (const auto& [span_start, span_end] : defined) {
            const u64 from = std::max(span_start, window.range.start);
            const u64 to = std::min(span_end, window.range.end());
            if (from < to)
                std::memcpy(joined.bytes.get() + (from - start), window.bytes.get() + (from - window.range.start),
                            to - from);
        }
    }
    return windows_[end] = std::move(joined);
}

void AddressWindows::release_idle() {
    if (std::ranges::none_of(windows_, [](const auto& entry) { return entry.second.is_used; })) return;
    std::erase_if(windows_, [](const auto& entry) { return !entry.second.is_used; });
    for (auto& [end, window] : windows_) window.is_used = false;
}

}  // namespace pica200
