// Netpbm's PBM, PGM and PPM, as text or bytes: https://netpbm.sourceforge.net/doc/pnm.html
#pragma once

#include <optional>

#include "pica200/base/bytes.h"
#include "pica200/base/image.h"

namespace pica200 {

struct PnmHeader {
    int width = 0;
    int height = 0;
    u32 white = 1;  ///< the largest value of a sample
    bool is_text = false;
    bool is_bitmap = false;  ///< one bit a pixel, and 1 is black
    bool has_color = false;
    ByteView samples;
};

/// Nothing if the file does not start with a sound header.
std::optional<PnmHeader> read_pnm_header(ByteView file);

/// Nothing if the samples are truncated or damaged. The caller has checked the size.
std::optional<Image> decode_pnm(const PnmHeader& header);

}  // namespace pica200
