#include "pica200/assets/describe.h"

#include "model_files.h"

namespace pica200::test {
namespace {

TEST_CASE("A model's description lists what can be named", "[assets][describe]") {
    const ScratchFolder folder;
    folder.write("skin.png", flat_png(kRed));
    const std::string file = write_obj(folder, "map_Kd skin.png\nnorm lost.png").string();
    CHECK(describe_model(load_model(file, {.stand_in_textures = true})) ==
          file + R"(: 1 triangles, 0 bones; 1 wide, 1 high, 0 deep

Parts            triangles  materials  uv_sets
  defaultobject  1          skin       1

Materials    color    alpha   double_sided  maps
  skin       #ffffff  opaque  yes           color

Textures    width  height
  skin.png  2      2

Missing textures
  lost.png
)");
    const Json mascot = model_as_json(load_model("mascot"));
    CHECK(mascot.at("clips").dump() == Json::parse(R"([{"name": "idle", "seconds": 3}])", "").dump());
    CHECK(mascot.at("variants").items().at(1).at("shows") == Json::array({"blossom"}));
}

}  // namespace
}  // namespace pica200::test
