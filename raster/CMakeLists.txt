pica200_library(raster PUBLIC pica200::texture pica200::lut pica200::combiners PRIVATE TBB::tbb)
