pica200_library(golden PUBLIC pica200::scene PRIVATE TBB::tbb)
pica200_embed(pica200_golden page_files pages *.css *.js)
