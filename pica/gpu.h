// The simulated chip with its memory. It is driven as a console's is: by loading memory and writing registers.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "pica200/base/image.h"
#include "pica200/pica/diagnostic.h"
#include "pica200/pica/registers/codec.h"
#include "pica200/pica/trace/trace.h"
#include "pica200/raster/history.h"

namespace pica200 {

/// The instruction sets that this build and this processor share, fastest first.
std::vector<std::string> supported_isas();

/// None of these changes a pixel.
struct GpuOptions {
    std::string isa = "best";
    /// 0 uses the calling task arena, so that many chips can share the cores. 1 starts no thread.
    u32 threads = 0;
    /// A frame that needs more steps (pixels, bytes and shader instructions) is refused. A console would take over ten
    /// seconds.
    u64 work_limit = u64{1} << 32;
};

struct Counters {
    u64 frames = 0;
    u64 lists = 0;
    u64 register_writes = 0;
    u64 draws = 0;
    u64 vertices = 0;           ///< sent to the vertex shader, before its cache
    u64 triangles = 0;          ///< assembled
    u64 triangles_clipped = 0;  ///< cut by a plane of the clip volume
    u64 fragments = 0;          ///< rasterised
    u64 fragments_passed = 0;   ///< through all three tests
    u64 fills = 0;
    u64 transfers = 0;
};

enum class Screen : u8 { Top, TopRightEye, Bottom };

/// How a display transfer made a picture, and which draws it shows.
struct PictureOrigin {
    PictureLocation location;  ///< it has a depth buffer only if the source is the target of a draw
    bool flipped = false;      ///< the order of the rows was reversed
    /// The draws from `first_draw` up to, but not including, `end_draw` hold those that drew it: the last ones into
    /// the source, back to its clear or the start of their frame.
    u32 first_draw = 0;
    u32 end_draw = 0;
    u64 fills = 0;  ///< the counter of fills at the last of those draws
};

struct ReplayOptions {
    /// Later draws and memory fills are left out. Transfers still run, so the picture arrives where it always does.
    std::optional<u32> last_draw;
    /// Draws output this combiner stage's colour, without fog: the last draw if that is set, else all of them.
    /// Alpha still comes from the last stage, so cut-outs keep their shape.
    std::optional<u32> last_stage;
    /// Fragments on these pixels are added to `Gpu::history()`.
    std::vector<WatchedPixel> watch;
    /// Called at each frame marker with the frame's number. Returning false ends the replay.
    std::function<bool(u32 frame)> on_frame;
    /// Called before each event of the trace.
    std::function<void(const TraceEvent&)> on_event;
    /// Called for each write to an internal register, with its byte mask, before it takes effect.
    std::function<void(u32 id, u32 value, u32 byte_mask)> on_register;
};

/// Input that cannot be run (an address outside memory, an endless loop) throws Error, without a file name.
/// One thread at a time may use a Gpu; any number of them can run side by side.
class Gpu {
public:
    explicit Gpu(const GpuOptions& options = {});
    Gpu(Gpu&& other) noexcept;
    Gpu& operator=(Gpu&& other) noexcept;
    ~Gpu();

    /// Back to the state that a program finds, with zeroed memory. Buffers and decoded textures are kept for reuse,
    /// which makes this much cheaper than a new Gpu.
    void reset();
    /// Resets, then runs the whole trace.
    void replay(const Trace& trace, const ReplayOptions& options = {});

    /// Shares the bytes instead of copying them. A texture is decoded once for as long as the same bytes are loaded.
    void load(u32 address, SharedBytes data);
    /// A write by the CPU to a physical register address. Whatever it starts has finished on return.
    void write(u32 address, u32 value);
    [[nodiscard]] u32 read(u32 address) const;
    /// A vertical blank.
    void end_frame();

    /// Valid until the next call on this Gpu.
    [[nodiscard]] ByteView memory(u32 address, u32 size) const;
    /// The pixels in memory order: the first row in memory is the image's top row.
    [[nodiscard]] Image read_surface(const Surface& surface) const;
    /// What the screen shows, upright; nothing if no program has pointed it at a picture.
    [[nodiscard]] std::optional<Image> screen(Screen which) const;
    /// The destination of the last display transfer.
    [[nodiscard]] std::optional<Surface> last_transfer() const;
    /// Where a screen's picture, or that destination, came from; nothing if no display transfer wrote it.
    [[nodiscard]] std::optional<PictureOrigin> screen_origin(Screen which) const;
    [[nodiscard]] std::optional<PictureOrigin> last_transfer_origin() const;
    /// The buffers of the last draw.
    [[nodiscard]] std::optional<Framebuffer> last_framebuffer() const;
    [[nodiscard]] const RegisterFile& registers() const;

    [[nodiscard]] const std::vector<Diagnostic>& diagnostics() const;
    [[nodiscard]] bool would_hang() const;
    [[nodiscard]] const Counters& counters() const;
    [[nodiscard]] const std::vector<FragmentRecord>& history() const;

private:
    struct Chip;
    std::unique_ptr<Chip> chip_;
};

}  // namespace pica200
