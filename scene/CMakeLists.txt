pica200_library(scene PUBLIC pica200::assets PRIVATE TBB::tbb)
