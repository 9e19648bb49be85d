# The programs of scripts/portability.
add_executable(fingerprints fingerprints.cpp ../support/game_states.cpp ../support/random_states.cpp ../support/rig.cpp)
target_include_directories(fingerprints PRIVATE ..)
target_link_libraries(fingerprints PRIVATE pica200::pica)
pica200_compile_options(fingerprints)

if(NOT PICA200_CHIP_ONLY)
    add_executable(suite_traces suite_traces.cpp)
    target_link_libraries(suite_traces PRIVATE pica200::golden)
    pica200_compile_options(suite_traces)
endif()
