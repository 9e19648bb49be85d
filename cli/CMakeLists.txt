pica200_library(cli PUBLIC pica200::golden PRIVATE CLI11::CLI11 TBB::tbb)
set_source_files_properties(framework/parser.cpp PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON
    COMPILE_OPTIONS -O1)  # CLI11 takes long to optimise, and runs once
target_compile_definitions(pica200_cli PRIVATE
    PICA200_VERSION="${PROJECT_VERSION}" PICA200_DESCRIPTION="${PROJECT_DESCRIPTION}")

add_executable(pica200 main.cpp)
add_executable(pica200::program ALIAS pica200)
target_link_libraries(pica200 PRIVATE pica200::cli)
add_dependencies(pica200 pica200-studio)
set_target_properties(pica200 PROPERTIES EXPORT_NAME program RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
pica200_compile_options(pica200)

if(PICA200_INSTALL AND NOT CMAKE_CROSSCOMPILING)
    add_custom_command(TARGET pica200 POST_BUILD
        COMMAND pica200 manual > pica200.1
        COMMAND pica200 completion bash > pica200.bash
        COMMAND pica200 completion zsh > _pica200
        COMMAND pica200 completion fish > pica200.fish
        BYPRODUCTS pica200.1 pica200.bash _pica200 pica200.fish)
endif()
