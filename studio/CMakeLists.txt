pica200_library(studio PUBLIC pica200::golden PRIVATE httplib::httplib)
pica200_embed(pica200_studio studio_page_files page *.html *.css *.js)
set_source_files_properties(server.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# A program of its own, because loading httplib's OpenSSL and brotli would slow the start of every other command.
add_executable(pica200-studio main.cpp)
target_link_libraries(pica200-studio PRIVATE pica200::studio)
set_target_properties(pica200-studio PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
pica200_compile_options(pica200-studio)
