pica200_library(raster PUBLIC pica200::texture pica200::lut pica200::combiners)
pica200_kernels(pica200_raster pica200/raster/kernels/table.h)
