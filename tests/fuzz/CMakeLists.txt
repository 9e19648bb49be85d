add_library(fuzz_targets STATIC targets.cpp gltf_target.cpp)
target_link_libraries(fuzz_targets PUBLIC test_support pica200::scene random_gltf)
pica200_compile_options(fuzz_targets)

add_executable(test_fuzz seeds_test.cpp)
target_link_libraries(test_fuzz PRIVATE fuzz_targets)
pica200_compile_options(test_fuzz)
add_test(NAME fuzz-seeds COMMAND test_fuzz)

if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    add_executable(fuzzer EXCLUDE_FROM_ALL entry.cpp)
    target_link_libraries(fuzzer PRIVATE -fsanitize=fuzzer fuzz_targets)
    pica200_compile_options(fuzzer)
endif()
