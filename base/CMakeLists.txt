pica200_library(base PUBLIC fmt::fmt PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> PkgConfig::libdeflate TBB::tbb)
target_include_directories(pica200_base SYSTEM PRIVATE ${PICA200_STB_INCLUDE_DIR})
set_source_files_properties(image_file.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
