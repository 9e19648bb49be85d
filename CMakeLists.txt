cmake_minimum_required(VERSION 3.25)
project(pica200 VERSION 0.1.0 LANGUAGES CXX DESCRIPTION "A software simulator of the Nintendo 3DS GPU")

option(PICA200_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(PICA200_CHIP_ONLY "Build the chip's libraries alone, without models, scenes or the program" OFF)
option(PICA200_WARNINGS_AS_ERRORS "Treat compiler warnings as errors" OFF)

include(cmake/dependencies.cmake)
include(cmake/embed.cmake)
include(cmake/library.cmake)

foreach(folder base texture lut combiners raster pica)
    add_subdirectory(${folder})
endforeach()
if(NOT PICA200_CHIP_ONLY)
    foreach(folder assets scene golden studio cli)
        add_subdirectory(${folder})
    endforeach()
endif()

if(PICA200_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
