#include "pica200/pica/shader/unit.h"

#include <fmt/core.h>

#include <bit>
#include <cfenv>
#ifdef __SSE__
#include <xmmintrin.h>
#endif

#include "pica200/base/error.h"

namespace pica200 {
namespace {

constexpr u32 kMostShaderSteps = 1 << 20;
/// Several lanes have to start again one at a time after a pause, so they get more room.
constexpr std::size_t kEventsBeforePause = 128;
constexpr std::size_t kEventsBeforePauseOfLanes = 2048;

/// On x86 only the vector unit is switched, which takes half the time.
class RoundingTowardsZero {
public:
#ifdef __SSE__
    RoundingTowardsZero() { _MM_SET_ROUNDING_MODE(_MM_ROUND_TOWARD_ZERO); }
    ~RoundingTowardsZero() { _MM_SET_ROUNDING_MODE(_MM_ROUND_NEAREST); }
#else
    RoundingTowardsZero() { std::fesetround(FE_TOWARDZERO); }
    ~RoundingTowardsZero() { std::fesetround(FE_TONEAREST); }
#endif
    RoundingTowardsZero(const RoundingTowardsZero&) = delete;
    RoundingTowardsZero& operator=(const RoundingTowardsZero&) = delete;
};

u32 last_lane(LaneMask lanes) { return static_cast<u32>(63 - std::countl_zero(lanes)); }

void fill_lanes(FloatLanes& plane, LaneMask lanes, float value) {
    for (; lanes != 0; lanes &= lanes - 1) plane[std::countr_zero(lanes)] = value;
}

/// Deeper blocks run first, then lower addresses, which lets most paths meet again where their block ends.
bool runs_before(const FlowPath& a, const FlowPath& b) {
    return a.state.depth() != b.state.depth() ? a.state.depth() > b.state.depth() : a.state.address < b.state.address;
}

}  // namespace

void ShaderFindings::add(const ShaderFindings& other) {
    hazards.insert(other.hazards.begin(), other.hazards.end());
    executed.resize(std::max(executed.size(), other.executed.size()));
    for (std::size_t address = 0; address < other.executed.size(); ++address) {
        if (other.executed[address]) executed[address] = true;
    }
    unwritten_outputs |= other.unwritten_outputs;
    steps += other.steps;
}

void ShaderUnit::feed(u32 input, const AttributeSource& source, const Lanes<i32>& vertices, u32 count) {
    kernels_.fetch(source, vertices, count, &registers_.planes[std::size_t{4} * input]);
    inputs_fed_ |= 1U << input;
}

bool ShaderUnit::run(const ShaderRun& run, u32 count) {
    run_ = &run;
    all_lanes_ = ~LaneMask{0} >> (kShaderLanes - count);
    execution_ = {run.uniforms, run.uniform_stride, count, run.may_meet_subnormals};
    temporaries_supplied_ = temporaries_written_ = 0;
    read_from_start_.reset();
    event_count_ = 0;
    for (u32 axis = 0; axis < 2; ++axis) {
        if (written_[kAddressSlot + axis] != 0 || registers_.address[axis][0] != run.start.address[axis])
            registers_.address[axis].fill(run.start.address[axis]);
        registers_.flags[axis] = run.start.flags[axis] ? all_lanes_ : 0;
    }
    written_ = {};
    outputs_written_ = {};

    waiting_.clear();
    current_.state.restart(run.settings.entry_point, run.start.loop_counter);
    current_.lanes = all_lanes_;
    current_.steps = 0;
    return run_paths();
}

bool ShaderUnit::resume() {
    event_count_ = 0;
    current_.steps = 0;
    return run_paths();
}

bool ShaderUnit::run_paths() {
    const RoundingTowardsZero rounding;
    is_pausing_ = false;
    while (true) {
        const u32 steps_before = current_.steps;
        while (step(current_)) {
        }
        findings.steps += u64{current_.steps - steps_before} * std::max<u32>(std::popcount(all_lanes_), kWidestVector);
        if (waiting_.empty()) break;
        choose_path();
        if (is_pausing_) return false;
    }
    inputs_fed_ = 0;
    if (!run_->emits) complete_outputs();
    return true;
}

void ShaderUnit::choose_path() {
    const auto first = std::min_element(waiting_.begin(), waiting_.end(), runs_before);
    current_ = *first;
    waiting_.erase(first);
    std::erase_if(waiting_, [&](const FlowPath& other) {
        if (other.state != current_.state) return false;
        current_.lanes |= other.lanes;
        current_.steps = std::max(current_.steps, other.steps);
        return true;
    });
}

const Operation& ShaderUnit::operation_at(u32 address) const {
    return run_->operations[std::min<std::size_t>(address, run_->operations.size() - 1)];
}

bool ShaderUnit::step(FlowPath& path) {
    FlowState& state = path.state;
    state.address &= run_->code_words - 1;
    if (++path.steps > kMostShaderSteps) {
        if (event_count_ > 0) {  // it emits, so it is not stuck
            is_pausing_ = true;
            waiting_.push_back(path);
            return false;
        }
        throw Error({.cause = fmt::format("the {} shader has not ended after {} instructions",
                                          run_->emits ? "geometry" : "vertex", kMostShaderSteps),
                     .remedy = "check its jumps, its entry point, and that it reaches an end instruction"});
    }
    if (run_->notes_executed) {
        if (state.address >= findings.executed.size()) findings.executed.resize(state.address + 1);
        findings.executed[state.address] = true;
    }
    const Operation& operation = operation_at(state.address);
    if (operation.operand_count == 0) return follow_flow(operation.instruction, path);
    compute(operation, path);
    const u32 following = state.address + 1;
    if (state.at_end_of_block()) {
        branch(operation.instruction, false, path);
    } else {
        state.address = following;
    }
    // Neighbours in memory do no harm if a block ends between them, as at an else.
    if (operation.opcode == Opcode::Mova && state.address == following &&
        operation_at(following).opcode == Opcode::Mova)
        note(ShaderHazard::AdjacentMova, following);
    if (waiting_.empty() ||
        std::all_of(waiting_.begin(), waiting_.end(), [&](const FlowPath& other) { return runs_before(path, other); }))
        return true;
    waiting_.push_back(path);
    return false;
}

bool ShaderUnit::follow_flow(const Instruction& instruction, FlowPath& path) {
    using enum Opcode;
    const Opcode opcode = instruction.opcode;
    if (run_->emits && (opcode == Emit || opcode == Setemit || opcode == End)) log_event(instruction, path.lanes);
    if (opcode == End) {
        const LaneMask looped = written_[kLoopCounterSlot];
        if (looped != 0 && (path.lanes >> last_lane(looped) & 1) != 0) last_loop_counter_ = path.state.loop_counter;
        return false;
    }
    if (instruction.format() == InstructionFormat::Unknown) note(ShaderHazard::UnknownInstruction, path.state.address);

    LaneMask taken = path.lanes;
    if (instruction.format() == InstructionFormat::FlagFlow && opcode != Call)
        taken = lanes_where(instruction.condition, path.lanes);
    if (instruction.format() == InstructionFormat::UniformFlow && opcode != Loop) {
        const bool wanted = opcode != Jmpu || instruction.count % 2 == 0;
        if ((bit_field(run_->settings.booleans, instruction.uniform, 1) != 0) != wanted) taken = 0;
    }
    if (taken != 0 && taken != path.lanes) {
        waiting_.push_back({path.state, path.lanes & ~taken, path.steps});
        branch(instruction, false, waiting_.back());
        path.lanes = taken;
    }
    branch(instruction, taken != 0, path);
    if (waiting_.empty() && !is_pausing_) return true;
    waiting_.push_back(path);
    return false;
}

void ShaderUnit::branch(const Instruction& instruction, bool taken, FlowPath& path) {
    using enum Opcode;
    FlowState& state = path.state;
    const Opcode opcode = instruction.opcode;
    const u32 address = state.address;
    const auto following = static_cast<u16>(address + 1);
    const auto after_target = static_cast<u16>(instruction.target + instruction.count);
    u32 target = following;
    bool fits = true;
    bool breaks = false;
    if (opcode == Ifc || opcode == Ifu) {
        if (taken) fits = state.ifs.push({instruction.target, after_target});
        if (!taken) target = instruction.target;
    } else if (taken && (opcode == Call || opcode == Callc || opcode == Callu)) {
        fits = state.calls.push({after_target, following});
        target = instruction.target;
    } else if (taken && (opcode == Jmpc || opcode == Jmpu)) {
        target = instruction.target;
    } else if (opcode == Loop) {
        const auto [passes, first, step] = run_->settings.integers[instruction.uniform];
        fits =
            state.loops.push({static_cast<u16>(instruction.target + 1), following, passes, step, state.loop_counter});
        state.loop_counter = first;
        written_[kLoopCounterSlot] |= path.lanes;
    } else if (taken && (opcode == Break || opcode == Breakc)) {
        breaks = state.loops.size() != 0;
        if (!breaks) note(ShaderHazard::BreakOutsideLoop, address);
    }
    if (!fits) note(ShaderHazard::NestingTooDeep, address);
    if (!state.advance(target, breaks)) note(ShaderHazard::BlockEnd, address);
}

LaneMask ShaderUnit::lanes_where(const FlagCondition& condition, LaneMask lanes) {
    using Join = FlagCondition::Join;
    if (condition.join != Join::OnlyY) note_read(kFlagSlot, lanes);
    if (condition.join != Join::OnlyX) note_read(kFlagSlot + 1, lanes);
    const auto [x, y] = registers_.flags;
    LaneMask holding = 0;
    for (const bool flag_x : {false, true}) {
        for (const bool flag_y : {false, true})
            holding |= condition.holds(flag_x, flag_y) ? (flag_x ? x : ~x) & (flag_y ? y : ~y) : 0;
    }
    return holding & lanes;
}

void ShaderUnit::compute(const Operation& operation, const FlowPath& path) {
    const u32 address = path.state.address;
    execution_.lanes = path.lanes;
    execution_.diverged = path.lanes != all_lanes_;
    execution_.loop_counter = path.state.loop_counter;
    if ((operation.temporaries_read & ~temporaries_written_) != 0 || (operation.inputs_read & ~inputs_fed_) != 0)
        supply_operands(operation);
    if (operation.index != IndexRegister::None)
        note_read(kAddressSlot + static_cast<u32>(operation.index) - 1, path.lanes);
    if ((operation.inputs_read & (operation.inputs_read - 1)) != 0) note(ShaderHazard::TwoInputs, address);
    kernels_.execute(operation, execution_, registers_);
    if (std::exchange(execution_.index_out_of_range, false)) note(ShaderHazard::UniformIndex, address);
    note_writes(operation, path);
}

/// Registers are not cleared before a run: what is read before it is written gets its value here.
void ShaderUnit::supply_operands(const Operation& operation) {
    for (u32 inputs = operation.inputs_read & ~inputs_fed_; inputs != 0; inputs &= inputs - 1) {
        std::fill_n(&registers_.planes[std::size_t{4} * std::countr_zero(inputs)], 4, FloatLanes{});
    }
    inputs_fed_ |= operation.inputs_read;
    for (u64 slots = operation.temporaries_read & ~temporaries_written_; slots != 0; slots &= slots - 1) {
        const auto slot = static_cast<u32>(std::countr_zero(slots));
        if ((execution_.lanes & ~written_[slot]) == 0) continue;
        read_from_start_.set(slot);
        if ((temporaries_supplied_ >> slot & 1) == 0)
            fill_lanes(registers_.planes[kFirstTemporaryPlane + slot], all_lanes_ & ~written_[slot],
                       run_->start.temporaries[slot]);
        temporaries_supplied_ |= u64{1} << slot;
    }
}

void ShaderUnit::note_writes(const Operation& operation, const FlowPath& path) {
    const LaneMask lanes = path.lanes;
    if (operation.opcode == Opcode::Cmp || operation.opcode == Opcode::Litp) {
        written_[kFlagSlot] |= lanes;
        written_[kFlagSlot + 1] |= lanes;
        if (operation.opcode == Opcode::Cmp) return;
    }
    if (operation.opcode == Opcode::Mova) {
        for (u32 axis = 0; axis < 2; ++axis)
            written_[kAddressSlot + axis] |= bit_field(operation.write_mask, axis, 1) != 0 ? lanes : 0;
        return;
    }
    for (u32 axes = operation.write_mask; axes != 0; axes &= axes - 1) {
        const u32 plane = operation.first_written_plane % 64 + std::countr_zero(axes);
        if (operation.first_written_plane < kFirstOutputPlane) {
            written_[plane] |= lanes;
            temporaries_written_ |= written_[plane] == all_lanes_ ? u64{1} << plane : 0;
            continue;
        }
        if ((outputs_written_[plane] & lanes) != 0 && (run_->mapped_outputs >> plane & 1) != 0)
            note(ShaderHazard::OutputWrittenTwice, path.state.address);
        outputs_written_[plane] |= lanes;
    }
}

void ShaderUnit::note_read(u32 slot, LaneMask lanes) {
    if ((lanes & ~written_[slot]) != 0) read_from_start_.set(slot);
}

void ShaderUnit::note(ShaderHazard hazard, u32 address) { findings.hazards.insert({hazard, address}); }

void ShaderUnit::log_event(const Instruction& instruction, LaneMask lanes) {
    if (event_count_ == events_.size()) events_.emplace_back();
    EmitEvent& event = events_[event_count_++];
    is_pausing_ = event_count_ >= (all_lanes_ == 1 ? kEventsBeforePause : kEventsBeforePauseOfLanes);
    event.instruction = instruction;
    event.lanes = lanes;
    if (instruction.opcode == Opcode::Setemit) return;
    for (u32 plane = 0; plane < kGeometryOutputPlanes; ++plane) {
        event.written[plane] = outputs_written_[plane] & lanes;
        outputs_written_[plane] &= ~lanes;
        if (event.written[plane] != 0) event.outputs[plane] = output_planes()[plane];
    }
}

void ShaderUnit::complete_outputs() {
    for (u64 planes = run_->enabled_outputs; planes != 0; planes &= planes - 1) {
        const auto plane = static_cast<u32>(std::countr_zero(planes));
        const LaneMask missing = all_lanes_ & ~outputs_written_[plane];
        if (missing == 0) continue;
        fill_lanes(registers_.planes[kFirstOutputPlane + plane], missing, 0);
        findings.unwritten_outputs |= run_->mapped_outputs & u64{1} << plane;
    }
}

bool ShaderUnit::lanes_depend_on_each_other() const {
    for (u32 slot = 0; slot < kCarriedSlots; ++slot) {
        if (read_from_start_[slot] && written_[slot] != 0) return true;
    }
    return false;
}

void ShaderUnit::carry_over(CarriedState& state) const {
    for (u32 slot = 0; slot < kCarriedSlots; ++slot) {
        if (written_[slot] == 0) continue;
        const u32 lane = last_lane(written_[slot]);
        if (slot < kAddressSlot) {
            state.temporaries[slot] = registers_.planes[kFirstTemporaryPlane + slot][lane];
        } else if (slot < kLoopCounterSlot) {
            state.address[slot - kAddressSlot] = registers_.address[slot - kAddressSlot][lane];
        } else if (slot == kLoopCounterSlot) {
            state.loop_counter = last_loop_counter_;
        } else {
            state.flags[slot - kFlagSlot] = (registers_.flags[slot - kFlagSlot] >> lane & 1) != 0;
        }
    }
}

}  // namespace pica200
