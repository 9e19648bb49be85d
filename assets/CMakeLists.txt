pica200_library(assets PUBLIC pica200::pica glm::glm PRIVATE assimp::assimp simdjson::simdjson TBB::tbb)
