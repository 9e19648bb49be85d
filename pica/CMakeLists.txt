pica200_library(pica PUBLIC pica200::raster PRIVATE TBB::tbb)
