#include "pica200/pica/trace/listing.h"

#include "support/catch.h"
#include "support/flat_painter.h"

namespace pica200::test {

TEST_CASE("A listing names registers, and shows uniforms, shaders and draws in the order that they ran", "[trace]") {
    FlatPainter painter(16, 16);
    painter.set(MergerState{.alpha_test = {true, Compare::Greater, 128}});
    painter.set_floats(ShaderStage::Vertex, 4, std::array{1.0F, -2.0F, 0.5F, 8.0F});
    painter.set_light_table(0, {});
    painter.paint({0, 0}, {8, 8}, {255, 255, 255, 255});
    painter.label("outline", "skin");
    painter.paint({0, 0}, {8, 8}, {});
    Gpu gpu;
    std::string listing;
    list_trace(painter.finish(), gpu, [&](std::string_view line) { (listing += line) += '\n'; });

    INFO(listing);
    std::size_t position = 0;
    for (const char* part :
         {"write FILL_CONTROL = 0x00000201\n", "run the command list of ", "FRAGOP_ALPHA_TEST = 0x00008061  ",
          "reference=128", "LIGHTING_LUT_DATA0: 256 words\n", "fixed attribute 1 = (0.99707, 0.99707, ",
          "vertex uniform c4 = (1, -2, 0.5, 8)\n", "vertex shader:\n", "mov o1, v1", "draw 0: 4 vertices\n",
          "draw 1: 4 vertices, pass \"outline\", material \"skin\"\n", "end of frame 0\n"}) {
        INFO(part);
        position = listing.find(part, position);
        REQUIRE(position != std::string::npos);
    }
}

}  // namespace pica200::test
