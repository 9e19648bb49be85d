pica200_library(combiners PUBLIC pica200::base)
