// Names as they come out of model files.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace pica200 {

/// Valid UTF-8: bytes that are not are read as Latin-1, which older exporters write.
std::string as_utf8(std::string_view text);

/// Lower case and without accents, whether they were composed, combining or Latin-1.
std::string folded_name(std::string_view name);

/// Hands out "arm", then "arm.2", "arm.3".
class UniqueNames {
public:
    std::string claim(std::string_view wanted);

private:
    std::map<std::string, int> uses_;
};

}  // namespace pica200
