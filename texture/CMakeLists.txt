pica200_library(texture PUBLIC pica200::base)
# Every kernel needs SSE4.2 anyway, and decoding a render target each frame is mostly byte shuffles.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    target_compile_options(pica200_texture PRIVATE -msse4.2)
endif()
