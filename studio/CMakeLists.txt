pica200_library(studio PUBLIC pica200::golden)
