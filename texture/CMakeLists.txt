pica200_library(texture PUBLIC pica200::base)
