pica200_library(assets PUBLIC pica200::pica glm::glm
                PRIVATE assimp::assimp meshoptimizer::meshoptimizer $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>
                        simdjson::simdjson TBB::tbb)
if(PICA200_DRACO)
    target_link_libraries(pica200_assets PRIVATE draco::draco)
    set_source_files_properties(import/gltf/draco.cpp PROPERTIES COMPILE_DEFINITIONS PICA200_DRACO)
endif()
