// Runs a shader over up to 64 vertices or primitives. Lanes that branch differently run one group after the other,
// and join again where their ways meet.
#pragma once

#include <bitset>
#include <set>
#include <span>
#include <vector>

#include "pica200/pica/shader/path.h"

namespace pica200 {

/// What a run can leave for the next: the temporaries' planes, then these.
enum CarriedSlot : u8 {
    kAddressSlot = 64,
    kLoopCounterSlot = kAddressSlot + 2,
    kFlagSlot,
    kCarriedSlots = kFlagSlot + 2
};

/// All zero for a vertex shader.
struct CarriedState {
    std::array<float, 64> temporaries{};
    std::array<i32, 2> address{};
    i32 loop_counter = 0;
    std::array<bool, 2> flags{};
};

inline constexpr u32 kGeometryOutputPlanes = 4 * 7;

/// A geometry shader's output is sequential, so a run only notes these, to be played back lane by lane.
struct EmitEvent {
    Instruction instruction;  ///< SETEMIT, EMIT or END
    LaneMask lanes = 0;
    std::array<LaneMask, kGeometryOutputPlanes> written{};  ///< since the lane's last EMIT
    std::array<FloatLanes, kGeometryOutputPlanes> outputs;
};

enum class ShaderHazard : u8 {
    AdjacentMova,
    BreakOutsideLoop,
    OutputWrittenTwice,
    TwoInputs,
    BlockEnd,
    NestingTooDeep,
    UniformIndex,
    UnknownInstruction
};

struct ShaderFindings {
    std::set<std::pair<ShaderHazard, u32>> hazards;  ///< each with its address
    u64 unwritten_outputs = 0;                       ///< a bit for each plane
    std::vector<bool> executed;                      ///< by address, if the run asks for it
    u64 steps = 0;

    void add(const ShaderFindings& other);
};

struct ShaderRun {
    std::span<const Operation> operations;
    u32 code_words = 0;
    ShaderSettings settings;
    const Row* uniforms = nullptr;
    u32 uniform_stride = 0;
    bool may_meet_subnormals = false;
    u64 enabled_outputs = 0;  ///< a bit for each plane
    u64 mapped_outputs = 0;   ///< those that reach the rasteriser
    bool emits = false;
    bool notes_executed = false;
    CarriedState start;
};

class ShaderUnit {
public:
    explicit ShaderUnit(const ShaderKernels& kernels) : kernels_(kernels) {}

    ShaderFindings findings;

    /// Gives the next run an input register. The others read as zero.
    void feed(u32 input, const AttributeSource& source, const Lanes<i32>& vertices, u32 count);
    /// Returns false if a geometry shader has paused, because it has many events or has run for long.
    bool run(const ShaderRun& run, u32 count);
    /// Forgets the events, and goes on with a paused run of one lane.
    bool resume();

    [[nodiscard]] const FloatLanes* output_planes() const { return &registers_.planes[kFirstOutputPlane]; }
    [[nodiscard]] std::span<const EmitEvent> events() const { return std::span(events_).first(event_count_); }

    /// Whether a lane read from the start state something that a lane wrote, so that their order may matter.
    [[nodiscard]] bool lanes_depend_on_each_other() const;
    /// Adds what the last run wrote, as if its lanes had run in turn.
    void carry_over(CarriedState& state) const;

private:
    bool run_paths();
    void choose_path();
    /// Each returns false when the path has ended or split.
    bool step(FlowPath& path);
    bool follow_flow(const Instruction& instruction, FlowPath& path);
    void branch(const Instruction& instruction, bool taken, FlowPath& path);
    void compute(const Operation& operation, const FlowPath& path);
    void supply_operands(const Operation& operation);
    void note_writes(const Operation& operation, const FlowPath& path);
    void note_read(u32 slot, LaneMask lanes);
    void note(ShaderHazard hazard, u32 address);
    LaneMask lanes_where(const FlagCondition& condition, LaneMask lanes);
    void log_event(const Instruction& instruction, LaneMask lanes);
    void complete_outputs();
    [[nodiscard]] const Operation& operation_at(u32 address) const;

    const ShaderKernels& kernels_;
    LaneRegisters registers_{};
    const ShaderRun* run_ = nullptr;
    Execution execution_;
    LaneMask all_lanes_ = 0;
    std::vector<FlowPath> waiting_;
    FlowPath current_;

    u32 inputs_fed_ = 0;
    u64 temporaries_supplied_ = 0;  ///< planes that are valid in every lane
    u64 temporaries_written_ = 0;   ///< in every lane
    std::array<LaneMask, kCarriedSlots> written_{};
    std::bitset<kCarriedSlots> read_from_start_;
    std::array<LaneMask, 64> outputs_written_{};
    i32 last_loop_counter_ = 0;

    std::vector<EmitEvent> events_;
    std::size_t event_count_ = 0;
    bool is_pausing_ = false;
};

}  // namespace pica200
