#pragma once

namespace pica200 {

/// For the start of a program.
/// Faulting in small pages, again after each large block is freed, is a third of a short run.
void prepare_heap();

}  // namespace pica200
