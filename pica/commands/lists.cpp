// The command processor's reading of lists.
#include <fmt/core.h>

#include <cstring>
#include <set>

#include "pica200/base/error.h"
#include "pica200/pica/commands/processor.h"
#include "pica200/pica/engines/external_registers.h"

namespace pica200 {
namespace {

constexpr u64 kStepsPerListByte = 2;
constexpr u64 kStepsPerJump = 256;

u32 word_at(ByteView list, std::size_t offset) {
    u32 word = 0;
    std::memcpy(&word, &list[offset], sizeof word);
    return word;
}

}  // namespace

void CommandProcessor::run_lists(Flow jump) {
    const RegisterFile& registers = machine_.registers;
    // Nothing but these registers steers a list, so coming back to the same values means a circle.
    std::set<std::array<u32, 5>> visited;
    raised_interrupt_ = false;
    u32 size_register = 0;
    while (jump == Flow::JumpToChannel0 || jump == Flow::JumpToChannel1) {
        const u32 channel = jump == Flow::JumpToChannel1 ? 1 : 0;
        const u32 address = address_in(registers[reg::kListAddress + channel]);
        if (!visited
                 .insert({channel, registers[reg::kListSize], registers[reg::kListSize + 1],
                          registers[reg::kListAddress], registers[reg::kListAddress + 1]})
                 .second) {
            throw Error({.cause = fmt::format("the command lists jump in a circle through {:#010x}", address),
                         .remedy = "end one of them with FINALIZE"});
        }
        size_register = registers[reg::kListSize + channel];
        MemoryView list = machine_.memory.read({address, u64{size_register & 0x1FFFFE} * 8}, "a command list");
        machine_.budget.spend(kStepsPerJump);
        if (list.owner.empty()) {  // like a loaded list, it runs as it is now, whatever its own draws overwrite
            machine_.budget.spend(list.bytes.size() / 8);
            list.owner = SharedBytes::copy_of(list.bytes);
        }
        ++machine_.counters.lists;
        jump = run_list(list.owner.view());
    }
    flush_immediate();
    if (raised_interrupt_) return;
    machine_.report.raise(
        rules::kMissingFinalize, "command list",
        size_register % 2 == 1
            ? "its size is not a multiple of 16 bytes, so the last command is cut off and the program waits for ever"
            : "it ends without FINALIZE, so the program waits for ever");
}

CommandProcessor::Flow CommandProcessor::run_list(ByteView list) {
    for (std::size_t offset = 0; offset < list.size();) {
        const u32 header = word_at(list, offset + 4);
        const u32 further = bit_field(header, 20, 8);
        const std::size_t size = 8 + std::size_t{4} * round_up(further, 2U);
        if (size > list.size() - offset) {
            throw Error(
                {.cause = fmt::format("the command at byte {} of a list has {} values, but the list ends before them",
                                      offset, further + 1),
                 .remedy = "check the list's size"});
        }
        machine_.budget.spend(kStepsPerListByte * size);
        const u32 byte_mask = bit_field(header, 16, 4);
        for (u32 index = 0, id = bit_field(header, 0, 16); byte_mask != 0 && index <= further;
             ++index, id += header >> 31) {
            // Of the interrupt registers, a list reaches only the request bytes.
            if (id < reg::kFirstRasterizer && id / 16 != reg::kFinalize / 16) continue;
            const Flow flow =
                write(id, word_at(list, offset + (index == 0 ? 0 : 4 + std::size_t{4} * index)), byte_mask);
            if (flow != Flow::Continue) return flow;
        }
        offset += size;
    }
    return Flow::Stop;
}

}  // namespace pica200
