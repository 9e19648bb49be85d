/* Sends an exported frame as docs/export.md shows, at other addresses than the compiler chose. */
#include "look.h"

int main(void) {
    void* memory[look_block_count];
    u32 next[3] = {0x23000000, 0x18000400, 0x18300800}; /* main memory, and the two banks of VRAM */
    for (int i = 0; i < look_block_count; ++i) {
        const look_block* block = &look_blocks[i];
        u32* address = &next[block->in_vram ? 2 - i % 2 : 0];
        memory[i] = (void*)(uintptr_t)*address;
        *address += (block->size + 127) / 128 * 128;
        if (block->file) printf("%s %u %u 0\n", block->file, osConvertVirtToPhys(memory[i]), block->size);
    }
    look_clear(memory);
    look_frame(memory);
    printf("submit 0 0 0\n");
    look_transfer(memory);
    printf("picture %u 0 0\n", osConvertVirtToPhys(memory[look_picture]));
    return 0;
}
