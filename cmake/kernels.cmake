if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    set(PICA200_ISAS Avx512:AVX3 Avx2:AVX2 Sse4:SSE4)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
    set(PICA200_ISAS Neon:BASELINE_NEON)
    # Highway marks its functions with this extension, and g++ inlines them into the standard library's only if those
    # have it too. No such instruction is used.
    set(PICA200_KERNEL_OPTIONS -march=armv8-a+crypto)
else()
    set(PICA200_ISAS Portable:EMU128)
endif()

# pica200_kernels(TARGET HEADER)
#
# Compiles HEADER once for each instruction set of base/isa.h. Highway's own dispatch is not used: its choice is global
# where ours belongs to each Gpu, and its shared library takes longer to start than a frame takes to draw.
function(pica200_kernels target header)
    foreach(pair IN LISTS PICA200_ISAS)
        string(REPLACE ":" ";" pair ${pair})
        list(GET pair 0 isa)
        list(GET pair 1 highway_target)
        set(source ${CMAKE_CURRENT_BINARY_DIR}/kernels_${isa}.cpp)
        file(CONFIGURE OUTPUT ${source} CONTENT "#define PICA200_ISA @isa@
#define HWY_BASELINE_TARGETS HWY_@highway_target@
#include \"@header@\"
" @ONLY)
        target_sources(${target} PRIVATE ${source})
        set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                                    COMPILE_OPTIONS "$<IF:$<CONFIG:Debug>,-O1,-O3>;${PICA200_KERNEL_OPTIONS}")
    endforeach()
    target_include_directories(${target} SYSTEM PRIVATE $<TARGET_PROPERTY:hwy::hwy,INTERFACE_INCLUDE_DIRECTORIES>)
endfunction()
