#pragma once

#include "pica200/scene/export/frame_steps.h"

namespace pica200 {

/// `name` is an identifier. A block with content is read from the file `block_file(name, block)`.
std::string header_text(const FrameSteps& frame, const std::string& name);

std::string block_file(const std::string& name, const FrameBlock& block);

}  // namespace pica200
