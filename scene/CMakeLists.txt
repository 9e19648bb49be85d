pica200_library(scene PUBLIC pica200::assets PRIVATE TBB::tbb)
pica200_embed(pica200_scene built_in_files ${PROJECT_SOURCE_DIR}/presets *.json *.pica *.png)
