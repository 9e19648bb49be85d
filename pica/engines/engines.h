// The engines that move bytes. Each runs to completion when it is started.
#pragma once

#include "pica200/pica/engines/external_registers.h"
#include "pica200/pica/machine.h"

namespace pica200 {

/// `unit` is 0 or io::kSecondFillUnit.
void run_memory_fill(const ExternalRegisters& registers, u32 unit, Machine& machine);

void run_texture_copy(const ExternalRegisters& registers, Machine& machine);

/// Returns what was written and where it came from; nothing if a console would never finish.
std::optional<PictureOrigin> run_display_transfer(const ExternalRegisters& registers, Machine& machine);

}  // namespace pica200
