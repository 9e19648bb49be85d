pica200_library(base PUBLIC fmt::fmt PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> PkgConfig::libdeflate
                PkgConfig::libwebp TBB::tbb)
target_include_directories(pica200_base SYSTEM PRIVATE ${PICA200_STB_INCLUDE_DIR})
# stb_image keeps palettes on the stack, so a pixel whose index is past its palette would get whatever lay there.
set(stb_options -ftrivial-auto-var-init=zero)
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
    list(APPEND stb_options -enable-trivial-auto-var-init-zero-knowing-it-will-be-removed-from-clang)
endif()
# For an empty first chunk of a PNG it copies no bytes to a null pointer, from which the compiler must conclude nothing.
list(APPEND stb_options -fno-delete-null-pointer-checks -fno-sanitize=nonnull-attribute)
set_source_files_properties(image_file.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS "${stb_options}")
if(fmt_VERSION VERSION_GREATER_EQUAL 11)
    # Keeps fmt::format in fmt/core.h. Before 11 that header has it anyway, and compiles much faster than fmt/format.h.
    target_compile_definitions(pica200_base PUBLIC FMT_DEPRECATED_HEAVY_CORE)
endif()
# Highway's assertions, which are on without optimisation, are all that needs its library.
if(CMAKE_BUILD_TYPE MATCHES "^(Debug)?$")
    target_link_libraries(pica200_base INTERFACE $<LINK_ONLY:hwy::hwy>)
endif()
