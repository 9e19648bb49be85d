// The workloads that look like frames of games: many draws, each with some state of its own.
#include "frame.h"
#include "pica200/lut/table.h"

namespace pica200::bench {

void draw_sprites(BenchFrame& frame, bool streamed) {
    frame.modulate_texture();
    frame.blend_without_depth();
    std::array<TextureUnit, kTextures> atlases;
    for (u32 number = 0; number < kTextures; ++number) {
        TextureUnit& atlas = atlases[number] = frame.bind_texture(0, number);
        atlas.wrap_u = atlas.wrap_v = Wrap::ClampToEdge;
        if (streamed) frame.copy_to_vram(atlas);
    }
    for (u32 draw = 0; draw < kSpriteDraws; ++draw) {
        frame.textures.units[0] = atlases[draw % kTextures];
        frame.set_mesh(sprite_batch(draw));
        frame.draw();
    }
}

void draw_world(BenchFrame& frame) {
    frame.modulate_texture();
    frame.combiners.fog_mode = FogMode::Fog;
    frame.combiners.fog_color = {200, 220, 240, 255};
    frame.recorder.set_fog_table(pack_fog_table([](double depth) { return 1 - depth * depth; }));
    std::array<TextureUnit, kTextures> maps;
    for (u32 number = 0; number < kTextures; ++number) maps[number] = frame.bind_texture(0, number, {.mipmaps = true});
    for (u32 draw = 0; draw < kWorldDraws; ++draw) {
        frame.textures.units[0] = maps[draw % kTextures];
        frame.set_projection(world_transform(draw));
        frame.set_mesh(world_mesh(is_ground(draw)));
        frame.draw();
    }
}

}  // namespace pica200::bench
