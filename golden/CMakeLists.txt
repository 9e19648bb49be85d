pica200_library(golden PUBLIC pica200::scene PRIVATE TBB::tbb)
