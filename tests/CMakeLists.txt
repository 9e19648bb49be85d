find_package(Catch2 CONFIG REQUIRED)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC Catch2::Catch2 pica200::pica)
target_compile_definitions(test_support PUBLIC PICA200_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
set_source_files_properties(support/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
pica200_compile_options(test_support)
# Optimising test code takes far longer than running it.
target_compile_options(test_support PUBLIC -O0)

# One program for each folder of tests, linked with the library of the same name.
foreach(folder base texture lut combiners raster pica assets scene golden studio cli)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    if(sources AND TARGET pica200::${folder})
        add_executable(test_${folder} ${sources})
        target_link_libraries(test_${folder} PRIVATE test_support pica200::${folder})
        pica200_compile_options(test_${folder})
        add_test(NAME ${folder} COMMAND test_${folder})
    endif()
endforeach()

if(TARGET test_cli)
    add_dependencies(test_cli pica200)
    target_compile_definitions(test_cli PRIVATE PICA200_PROGRAM="$<TARGET_FILE:pica200>")
endif()
