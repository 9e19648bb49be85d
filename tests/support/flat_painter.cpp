#include "support/flat_painter.h"

#include "pica200/pica/language/assembler.h"

namespace pica200::test {

FlatPainter::FlatPainter(u32 width, u32 height) : paper_(allocate_target(width, height)) {
    clear_color(paper_, kPaperColor);
    clear_depth(paper_);
    set(paper_);
    set(RasterState{.cull = CullMode::None, .viewport = whole_viewport(paper_)});
    use_program(assemble(".out clip position\n.out tint color\n.proc main\nmov clip, v0\nmov tint, v1\nend\n.end\n"));
}

void FlatPainter::paint(std::array<u32, 2> from, std::array<u32, 2> to, Rgba8 color, float nearness) {
    std::vector<float> corners;
    for (const u32 row : {from[1], to[1]}) {
        for (const u32 column : {from[0], to[0]}) {
            corners.insert(corners.end(),
                           {2.0F * static_cast<float>(column) / static_cast<float>(paper_.width) - 1,
                            1 - 2.0F * static_cast<float>(row) / static_cast<float>(paper_.height), -nearness, 1});
        }
    }
    // The chip makes a byte of a vertex colour in steps of 1/256.
    const auto unit = [](u8 value) { return (static_cast<float>(value) + 0.25F) / 256; };
    const FixedAttribute tint{1, {unit(color.r), unit(color.g), unit(color.b), unit(color.a)}};
    set_vertices(VertexBuffer{SharedBytes::copy_of(raw_bytes(corners)), 16, {{}}}, {&tint, 1});
    draw_arrays(0, 4, Topology::Strip);
}

}  // namespace pica200::test
