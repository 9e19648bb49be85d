pica200_library(pica PUBLIC pica200::raster)
pica200_kernels(pica200_pica pica200/pica/shader/arithmetic_kernel.h)
