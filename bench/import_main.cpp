// bench_import MODEL: the part of a whole render that the chip and the peer both pay, the import and image decoding.
#include <iostream>

#include "pica200/assets/load.h"
#include "pica200/base/heap.h"

int main(int count, char** arguments) try {
    if (count != 2) return 2;
    pica200::prepare_heap();
    std::size_t texels = 0;
    for (const pica200::Material& material : pica200::load_model(arguments[1]).materials) {
        if (const pica200::Map& map = material.map(pica200::MapRole::Color))
            texels += map.image->pixels().pixels.size();
    }
    std::cout << texels << " texels\n";
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
}
