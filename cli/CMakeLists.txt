pica200_library(cli PUBLIC pica200::studio PRIVATE CLI11::CLI11 TBB::tbb)
set_source_files_properties(framework/parser.cpp PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON
    COMPILE_OPTIONS -O1  # CLI11 takes long to optimise, and runs once
    COMPILE_DEFINITIONS PICA200_VERSION="${PROJECT_VERSION}")

add_executable(pica200 main.cpp)
add_executable(pica200::program ALIAS pica200)
target_link_libraries(pica200 PRIVATE pica200::cli)
set_target_properties(pica200 PROPERTIES EXPORT_NAME program RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
pica200_compile_options(pica200)
