# Language level, warnings and arithmetic rules for every target of the project.
function(pica200_compile_options target)
    target_compile_features(${target} PUBLIC cxx_std_20)
    set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF
                          COMPILE_WARNING_AS_ERROR ${PICA200_WARNINGS_AS_ERRORS})
    # A fused multiply-add rounds once instead of twice, which would make pixels depend on the processor.
    # Users' code needs the rule too, because the linker may keep its copy of an inline function instead of ours.
    target_compile_options(${target} PUBLIC -ffp-contract=off PRIVATE -fno-math-errno
                           -Wall -Wextra -Wshadow -Wno-missing-field-initializers -Wno-psabi)
    if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
        # False alarms: inside std::string at -O3 (GCC bug 105329), and about sources that a unity build includes.
        target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-Wno-restrict>
                               $<$<BOOL:${CMAKE_UNITY_BUILD}>:-Wno-subobject-linkage>)
        if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
            # Its default for clearing or copying a few hundred bytes is an instruction that takes long to start.
            target_compile_options(${target} PRIVATE -mstringop-strategy=libcall)
        endif()
    endif()
endfunction()

# pica200_library(FOLDER [PUBLIC LIBRARY...] [PRIVATE LIBRARY...])
#
# Makes pica200::FOLDER from the sources below the current folder. Its headers are reachable as "pica200/FOLDER/..."
# only by targets that link it, so the compiler keeps each folder from including the ones above it.
function(pica200_library folder)
    cmake_parse_arguments(PARSE_ARGV 1 LINK "" "" "PUBLIC;PRIVATE")
    set(target pica200_${folder})
    set(include_root ${PROJECT_BINARY_DIR}/include/${folder})
    file(MAKE_DIRECTORY ${include_root}/pica200)
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include_root}/pica200/${folder} SYMBOLIC)

    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h CMakeLists.txt)
    list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.cpp)
    add_library(${target} STATIC ${sources})
    add_library(pica200::${folder} ALIAS ${target})
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${folder} LINKER_LANGUAGE CXX)
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${include_root}>)
    target_link_libraries(${target} PUBLIC ${LINK_PUBLIC} PRIVATE ${LINK_PRIVATE})
    pica200_compile_options(${target})
endfunction()
