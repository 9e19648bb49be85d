// Lets the other threads rasterise draws while this one prepares the next.
//
// A game's frame has hundreds of small draws. Spreading each over the threads would keep them waiting for one another,
// and idle while its commands and vertices are read. So draws into one target wait in groups, and each band of the
// target goes through a whole group. Whatever could tell the difference calls `Machine::finish_draws` first.
#pragma once

#include "pica200/pica/machine.h"
#include "pica200/raster/rasterizer.h"

namespace pica200 {

using DecodedTextures = std::array<std::shared_ptr<const DecodedTexture>, kImageUnits>;

/// The bytes that a draw reads or writes as pixels. Either may be empty.
struct TargetRanges {
    AddressRange color;
    AddressRange depth;
};

inline TargetRanges target_ranges(const DrawPlan& plan) {
    const Framebuffer& target = plan.state.target;
    return {{target.color_address, buffer_bytes(target, plan.color.buffer)},
            {target.depth_address, buffer_bytes(target, plan.depth.buffer)}};
}

class WaitingDraws {
public:
    WaitingDraws(Machine& machine, Rasterizer& rasterizer);
    WaitingDraws(const WaitingDraws&) = delete;
    WaitingDraws& operator=(const WaitingDraws&) = delete;
    ~WaitingDraws();

    /// Finishes the draws, unless the next can join them. Call it before taking that draw's buffers.
    void make_way_for(const Framebuffer& target, TargetRanges ranges);
    /// Whether a draw is of a kind that can wait.
    [[nodiscard]] bool accepts(const DrawJob& job) const;
    /// Where to bin a draw that is accepted.
    Bins& next_bins();
    /// Whether that draw has to wait for others, or takes longer to draw than to copy.
    [[nodiscard]] bool is_worth_waiting() const;
    /// Keeps a copy of the draw that was binned there. Returns false, and does nothing, if its fragments might be more
    /// than the work limit allows: the frame must then be refused at this draw, as on one thread.
    bool add(const DrawJob& job, const DecodedTextures& textures);

    /// Waits for all their pixels, and counts their fragments.
    void finish();

private:
    struct Draw {
        DrawPlan plan;
        ShadedMesh mesh;
        Bins bins;
        DecodedTextures textures;  ///< which the plan points to
    };

    /// Its draws beyond its size are kept for their buffers.
    struct Group {
        std::vector<std::unique_ptr<Draw>> draws;
        std::vector<PixelRange> bands_reached;  ///< by each, so that a band need not fetch the others
        u64 effort = 0;

        [[nodiscard]] std::size_t size() const { return bands_reached.size(); }
        void clear();
    };

    [[nodiscard]] bool is_empty() const { return waiting_.size() + running_.size() == 0; }
    void start_group();
    void draw_band(const Group& group, u32 task, u32 worker);

    Machine& machine_;
    Rasterizer& rasterizer_;
    Framebuffer target_;
    TargetRanges ranges_;  ///< of all the draws
    u64 bytes_decoded_before_ = 0;
    Group waiting_;
    Group running_;
    std::unique_ptr<Draw> next_;
};

}  // namespace pica200
