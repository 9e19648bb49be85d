#pragma once

#include "pica200/raster/kernels/bin_kernel.h"
#include "pica200/raster/kernels/coverage_kernel.h"
#include "pica200/raster/kernels/project_kernel.h"

template <>
pica200::RasterKernels pica200::compiled_kernels<pica200::RasterKernels, pica200::Isa::PICA200_ISA>() {
    namespace kernels = HWY_NAMESPACE;
    return {kernels::store_vertices,  kernels::project_vertices, kernels::bin_triangles,
            kernels::cover_triangles, kernels::covers_a_pixel,   kernels::shade_batch};
}
