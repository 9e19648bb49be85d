// Quick looks through a file's bytes, for what Assimp would miss or find only after seconds and gigabytes.
#pragma once

#include <glm/mat3x2.hpp>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace pica200 {

/// Refuses an OBJ, PLY, STL, Collada or text FBX file that is past a limit, or has less than it declares.
void skim_model(std::string_view extension, std::string_view content);

/// The -s and -o options of an MTL file's texture lines.
class MtlTransforms {
public:
    void read(std::string_view library);
    [[nodiscard]] glm::mat3x2 find(const std::string& material, std::string_view texture) const;

private:
    struct Line {
        std::string text;
        glm::mat3x2 transform;
    };
    std::map<std::string, std::vector<Line>> by_material_;
};

}  // namespace pica200
