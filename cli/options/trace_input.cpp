#include "pica200/cli/options/trace_input.h"

#include <fmt/core.h>

#include "pica200/base/error.h"
#include "pica200/cli/framework/terminal.h"
#include "pica200/pica/record/command_list.h"
#include "pica200/pica/registers/ids.h"
#include "pica200/pica/trace/citrace.h"

namespace pica200::cli {
namespace {

constexpr std::size_t kLongestList = 16 * kMebibyte - 16;  // what the size register can hold
constexpr u32 kSpareListAddress = kMainMemoryStart + kMainMemorySize - 16 * kMebibyte;

/// A program prints its own pointers more readily than the physical addresses that the chip needs.
u32 parse_physical_address(std::string_view text) {
    const u32 address = parse_unsigned(text);
    if ((address >= 0x14000000 && address < kVramStart) || (address >= 0x30000000 && address < 0x40000000)) {
        throw Error({.cause = fmt::format("0x{:08X} is an address as a program sees it", address),
                     .remedy = "give the physical one, from osConvertVirtToPhys"});
    }
    return address;
}

SharedBytes read_command_list(const Path& file) {
    SharedBytes list(read_file(file, kLongestList));
    if (list.empty() || list.size() % 8 != 0) {
        throw Error({.file = file.string(),
                     .cause = fmt::format("a command list is made of 8-byte units, and this has {} bytes", list.size()),
                     .remedy = "libctru counts words: write four bytes for each"});
    }
    return list;
}

}  // namespace

void TraceInput::declare(Options& options) {
    const auto take_list = [this](const std::string& value) {
        if (!value.starts_with("0x") || value.find(':') == std::string::npos) return lists_.push_back({{}, value});
        const auto parts = split_value(value, ':', "ADDR:FILE");
        const u32 address = parse_physical_address(parts[0]);
        if (address % 16 != 0) throw Error({.cause = "a command list starts at a multiple of 16"});
        lists_.push_back({address, parts[1]});
    };
    const auto take_load = [this](const std::string& value) {
        const auto parts = split_value(value, ':', "ADDR:FILE");
        loads_.push_back({parse_physical_address(parts[0]), parts[1]});
    };
    options.add("--list", "[0xADDR:]FILE", "Run a raw command list; may be repeated", take_list).repeated();
    options.add("--load", "ADDR:FILE", "Put a file in memory before the lists run; may be repeated", take_load)
        .repeated();
    options.whole("--frame", "N", "Stop at the end of this frame of the trace, counted from 0", last_frame_, 0,
                  std::numeric_limits<u32>::max());
}

Trace TraceInput::read(const Path& file) const {
    if (file.empty() && lists_.empty())
        throw Error(
            {.cause = "there is nothing to run", .remedy = "name a trace (.ctf), or a command list with --list"});
    if (!loads_.empty() && lists_.empty())
        print_note("note: --load takes effect after the trace, so without --list nothing is drawn with it");
    Trace trace = file.empty() ? Trace{} : read_citrace(file);
    if (last_frame_) naming_file(name(file), [&] { end_after_frame(trace, *last_frame_); });
    // A list never holds its clears, so without a trace its targets count as cleared.
    if (file.empty()) trace.events.emplace_back(MemoryLoad{kVramStart, SharedBytes(Bytes(kVramSize))});
    for (const Placed& load : loads_)
        trace.events.emplace_back(MemoryLoad{*load.address, SharedBytes(read_file(load.file))});
    for (const Placed& placed : lists_) {
        const SharedBytes list = read_command_list(placed.file);
        const u32 address = placed.address.value_or(kSpareListAddress);
        trace.events.emplace_back(MemoryLoad{address, list});
        for (const RegisterWrite write : list_start_writes(address, static_cast<u32>(list.size())))
            trace.events.emplace_back(write);
    }
    if (!lists_.empty()) trace.events.emplace_back(FrameMarker{});
    return trace;
}

std::string TraceInput::name(const Path& file) const {
    return (file.empty() && has_lists() ? lists_[0].file : file).string();
}

void TraceInput::protect(OutputFiles& outputs, const Path& file) const {
    outputs.protect(file);
    for (const Placed& load : loads_) outputs.protect(load.file);
    for (const Placed& list : lists_) outputs.protect(list.file);
}

}  // namespace pica200::cli
