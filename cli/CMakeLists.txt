pica200_library(cli PUBLIC pica200::studio CLI11::CLI11 PRIVATE TBB::tbb)
