// The internal registers: runs command lists, and carries out each write's side effect.
#pragma once

#include "pica200/pica/draw/pipeline.h"

namespace pica200 {

class CommandProcessor {
public:
    explicit CommandProcessor(Machine& machine) : machine_(machine), pipeline_(machine, ports_) {}

    /// To the state that a program finds.
    void reset();
    void load(const InitialState& state);
    void write_from_cpu(u32 id, u32 value);
    /// Draws the immediate-mode vertices that have been gathered so far.
    void flush_immediate();

    [[nodiscard]] const Pipeline& pipeline() const { return pipeline_; }

private:
    /// What a write does to the list that made it.
    enum class Flow : u8 { Continue, Stop, JumpToChannel0, JumpToChannel1 };

    void run_lists(Flow jump);
    Flow run_list(ByteView list);
    Flow write(u32 id, u32 value, u32 byte_mask);
    Flow write_interrupt_request(u32 id, u32 byte_mask);
    Flow act_on_geometry_write(u32 id, u32 value);
    void act_on_fragment_write(u32 id, u32 value);
    void write_shader_bank(u32 bank, u32 offset, u32 value);
    void write_attribute_word(u32 word);

    Machine& machine_;
    PortMemories ports_;
    Pipeline pipeline_;
    VectorPort attribute_port_;
    std::vector<Row> immediate_;
    bool has_new_immediate_ = false;
    bool raised_interrupt_ = false;
};

}  // namespace pica200
