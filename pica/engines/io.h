// The CPU's side of the external registers: starts the engines, and keeps what the screens show.
#pragma once

#include <map>

#include "pica200/pica/engines/external_registers.h"
#include "pica200/pica/machine.h"

namespace pica200 {

class IoUnit {
public:
    /// As the system leaves it for a program.
    IoUnit();

    void load(const InitialState& state);
    /// Addresses that are no register of this unit are ignored, and read as zero.
    void write(u32 address, u32 value, Machine& machine);
    [[nodiscard]] u32 read(u32 address) const;

    [[nodiscard]] std::optional<Image> screen(Screen which, Memory& memory) const;
    [[nodiscard]] const std::optional<Surface>& last_transfer() const { return last_transfer_; }
    [[nodiscard]] std::optional<PictureOrigin> origin_of(u32 address) const;
    [[nodiscard]] std::optional<PictureOrigin> origin_of(Screen which) const;

private:
    struct Panel {
        u32 fill_color = 0;
        bool has_picture = false;  ///< a program has given it an address
        std::array<Rgba8, 256> color_table;

        [[nodiscard]] bool shows_fill_color() const { return bit_field(fill_color, 24, 1) != 0; }
    };

    /// The picture that a screen is set to show. Each row in memory is one column of what a person sees.
    [[nodiscard]] Surface shown_surface(Screen which) const;
    void write_screen(u32 base, u32 offset, u32 value);
    void start_transfer(Machine& machine);

    ExternalRegisters registers_;
    std::array<Panel, 2> panels_;
    std::optional<Surface> last_transfer_;
    std::map<u32, PictureOrigin> origins_;  ///< of the last display transfer to each address
    bool has_copy_size_ = false;            ///< the trace has given that register a value
};

}  // namespace pica200
