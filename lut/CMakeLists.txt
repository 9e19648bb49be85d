pica200_library(lut PUBLIC pica200::base)
