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

# What CI runs a second time, under the sanitizers.
add_custom_target(sanitized_tests)

# One program for each folder of tests, linked with the library of the same name.
foreach(folder IN LISTS PICA200_LIBRARIES PICA200_PROGRAMS)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    if(sources)
        add_executable(test_${folder} ${sources})
        target_link_libraries(test_${folder} PRIVATE test_support pica200::${folder})
        pica200_compile_options(test_${folder})
        add_test(NAME ${folder} COMMAND test_${folder})
        if(NOT folder STREQUAL cli)
            set_tests_properties(${folder} PROPERTIES LABELS sanitized)
            add_dependencies(sanitized_tests test_${folder})
        endif()
    endif()
endforeach()

target_link_libraries(test_base PRIVATE TBB::tbb)

if(TARGET test_cli)
    add_library(poison MODULE poison/poison.cpp)
    add_dependencies(test_cli pica200 poison)
    target_compile_definitions(test_cli PRIVATE
        PICA200_PROGRAM="$<TARGET_FILE:pica200>" PICA200_POISON="$<TARGET_FILE:poison>")
endif()

if(NOT PICA200_CHIP_ONLY)
    add_subdirectory(gltf)
    target_link_libraries(test_assets PRIVATE random_gltf)
    target_link_libraries(test_scene PRIVATE random_gltf)
    add_subdirectory(fuzz)
    pica200_add_suite(goldens ../golden/suite/suite.json)
    set_tests_properties(goldens PROPERTIES LABELS sanitized)
    add_dependencies(sanitized_tests pica200)
endif()

add_subdirectory(portability EXCLUDE_FROM_ALL)

if(PICA200_INSTALL AND NOT PICA200_CHIP_ONLY)
    add_test(NAME install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install/run ${PROJECT_BINARY_DIR})
    set_tests_properties(install PROPERTIES ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER};CXXFLAGS=${CMAKE_CXX_FLAGS}")
endif()

# Pages are tested in Chromium, with the tools that scripts/test installs.
find_program(PICA200_NODE node)
if(TARGET pica200 AND PICA200_NODE AND EXISTS ${PROJECT_SOURCE_DIR}/node_modules)
    file(GLOB page_tests CONFIGURE_DEPENDS pages/*.test.js)
    foreach(file IN LISTS page_tests)
        get_filename_component(page ${file} NAME_WE)
        add_test(NAME page-${page} COMMAND ${PICA200_NODE} --test ${file})
        set_tests_properties(page-${page} PROPERTIES ENVIRONMENT PICA200_PROGRAM=$<TARGET_FILE:pica200>)
    endforeach()
endif()
