#include "pica200/pica/draw/waiting_draws.h"

#include <algorithm>
#include <utility>

namespace pica200 {
namespace {

/// A larger mesh keeps all threads busy on its own, and is not worth copying.
constexpr u32 kMostWaitingVertices = 4096;
constexpr u32 kMostWaitingTriangles = 2 * kMostWaitingVertices;
/// With this many, preparing is far enough ahead, and this thread helps to rasterise.
constexpr u32 kMostDrawsInGroup = 128;

constexpr u64 kEffortWorthCopying = 32;
/// Idle threads are given a group once it has this much.
constexpr u64 kEffortWorthStarting = 8 * kEffortWorthSharing;
/// A group keeps the buffers of its draws for reuse, up to this many vertices.
constexpr std::size_t kMostKeptVertices = 1 << 16;
/// Draws keep their textures alive, so without this the limit of the cache would mean nothing.
constexpr u64 kMostNewTextureBytes = u64{32} << 20;

/// Whether two draws that use these bytes as the same buffer agree on it.
bool is_same_buffer(AddressRange a, AddressRange b) {
    return a.size == 0 || b.size == 0 || (a.start == b.start && a.size == b.size);
}

/// With nothing to overlap, such a draw is better off in the thinner bands that it gets on its own.
bool is_screen_quad(const DrawJob& job) {
    if (job.mesh.triangle_count != 2) return false;
    const auto row_of = [&](u32 corner) { return job.mesh.rows[kWindowRow][vertex_of(corner)][1] / 256; };
    const auto [low, high] =
        std::minmax({row_of(job.mesh.corners[0]), row_of(job.mesh.corners[1]), row_of(job.mesh.corners[2])});
    return high - low >= static_cast<float>(job.plan.state.target.height) / 2;
}

bool has_same_rows(const Framebuffer& a, const Framebuffer& b) {
    return a.width == b.width && a.height == b.height && a.top_row_first == b.top_row_first &&
           a.blocks_of_32 == b.blocks_of_32;
}

}  // namespace

WaitingDraws::WaitingDraws(Machine& machine, Rasterizer& rasterizer) : machine_(machine), rasterizer_(rasterizer) {
    machine.finish_draws_into = [this](AddressRange range) {
        if (range.overlaps(ranges_.color) || range.overlaps(ranges_.depth) || range.contains(kAllAddresses)) finish();
    };
}

WaitingDraws::~WaitingDraws() { machine_.workers.abandon(); }

void WaitingDraws::make_way_for(const Framebuffer& target, TargetRanges ranges) {
    const bool is_same = has_same_rows(target, target_) && is_same_buffer(ranges.color, ranges_.color) &&
                         is_same_buffer(ranges.depth, ranges_.depth) && !ranges.color.overlaps(ranges_.depth) &&
                         !ranges.depth.overlaps(ranges_.color);
    if (!is_same || machine_.textures.bytes_decoded() - bytes_decoded_before_ > kMostNewTextureBytes) finish();
}

bool WaitingDraws::accepts(const DrawJob& job) const {
    const DrawPlan& plan = job.plan;
    const TargetRanges ranges = target_ranges(plan);
    // A listener to the registers may look at the counters, and a program may read back the densest gas.
    const bool is_watched = job.observer != nullptr || (machine_.replay != nullptr && machine_.replay->on_register) ||
                            plan.color.operation == ColorOperation::GasDensity;
    // A later draw could write over a texture that is read in place.
    const bool reads_in_place = std::ranges::any_of(plan.in_place, &std::optional<InPlaceTexture>::has_value);
    return machine_.workers.count() > 1 && !is_watched && !reads_in_place && !ranges.color.overlaps(ranges.depth) &&
           (!is_empty() || !is_screen_quad(job)) && job.mesh.vertex_count <= kMostWaitingVertices &&
           job.mesh.triangle_count <= kMostWaitingTriangles;
}

Bins& WaitingDraws::next_bins() {
    if (!next_) next_ = std::make_unique<Draw>();
    return next_->bins;
}

bool WaitingDraws::is_worth_waiting() const { return !is_empty() || next_->bins.effort >= kEffortWorthCopying; }

bool WaitingDraws::add(const DrawJob& job, const DecodedTextures& textures) {
    // A box has no more pixels than its width times the height of the target.
    const u64 effort = next_->bins.effort;
    if (!machine_.budget.reserve(effort * job.plan.state.target.height)) return false;
    next_->plan = job.plan;
    next_->mesh.copy_for_drawing(job.mesh, job.plan.attribute_rows);
    next_->textures = textures;
    target_ = job.plan.state.target;
    const TargetRanges ranges = target_ranges(job.plan);
    if (ranges.color.size != 0) ranges_.color = ranges.color;
    if (ranges.depth.size != 0) ranges_.depth = ranges.depth;

    waiting_.draws.resize(std::max<std::size_t>(waiting_.draws.size(), waiting_.size() + 1));
    waiting_.draws[waiting_.size()].swap(next_);
    waiting_.bands_reached.push_back(waiting_.draws[waiting_.size()]->bins.reached());
    waiting_.effort += effort;
    if (waiting_.size() == kMostDrawsInGroup || (waiting_.effort >= kEffortWorthStarting && machine_.workers.is_idle()))
        start_group();
    return true;
}

void WaitingDraws::Group::clear() {
    std::size_t kept_vertices = 0;
    for (std::unique_ptr<Draw>& draw : draws) {
        if (!draw) continue;
        draw->textures = {};
        kept_vertices += draw->mesh.rows[kWindowRow].capacity();
        if (kept_vertices > kMostKeptVertices) draw.reset();
    }
    bands_reached.clear();
    effort = 0;
}

void WaitingDraws::start_group() {
    machine_.workers.join();
    running_.clear();
    std::swap(running_, waiting_);
    const auto helpers = static_cast<u32>(running_.effort / kEffortWorthSharing);
    machine_.workers.start(running_.draws[0]->bins.band_count, helpers,
                           [this](u32 task, u32 worker) { draw_band(running_, task, worker); });
    if (helpers == 0) machine_.workers.join();
}

void WaitingDraws::draw_band(const Group& group, u32 task, u32 worker) {
    const i32 band = group.draws[0]->bins.band_in_memory_order(task, group.draws[0]->plan.state.target);
    for (u32 number = 0; number < group.size(); ++number) {
        if (!group.bands_reached[number].contains(band)) continue;
        const Draw& draw = *group.draws[number];
        rasterizer_.draw_band({draw.plan, draw.mesh}, draw.bins, band, worker);
    }
}

void WaitingDraws::finish() {
    bytes_decoded_before_ = machine_.textures.bytes_decoded();
    if (waiting_.size() != 0) start_group();
    if (running_.size() == 0) return;
    machine_.workers.join();
    running_.clear();
    ranges_ = {};
    machine_.budget.release();
    machine_.count_fragments(rasterizer_.take_totals());
}

}  // namespace pica200
