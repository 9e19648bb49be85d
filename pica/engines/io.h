// The CPU's side of the external registers: starts the engines, and keeps what the screens show.
#pragma once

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

private:
    struct Panel {
        u32 fill_color = 0;
        bool has_picture = false;  ///< a program has given it an address
        std::array<Rgba8, 256> color_table;
    };

    void write_screen(u32 base, u32 offset, u32 value);
    void start_transfer(Machine& machine);

    ExternalRegisters registers_;
    std::array<Panel, 2> panels_;
    std::optional<Surface> last_transfer_;
};

}  // namespace pica200
