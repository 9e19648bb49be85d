#include "pica200/assets/import/formats/fbx_records.h"

#include <bit>
#include <vector>

#include "pica200/assets/import/formats/words.h"
#include "pica200/assets/import/refusals.h"
#include "pica200/assets/load.h"
#include "pica200/base/byte_stream.h"
#include "pica200/base/error.h"

namespace pica200 {
namespace {

constexpr std::size_t kFbxValuesRead = 5;

using FbxVisitor = std::function<void(const FbxRecord&)>;

void read_binary_fbx_values(ByteReader reader, u64 count, std::vector<FbxValue>& values) {
    values.clear();
    while (values.size() < std::min<u64>(count, kFbxValuesRead)) {
        switch (reader.read<u8>()) {
            case 'S': values.push_back({.text = text_of(reader.bytes(reader.read<u32>()))}); break;
            case 'I': values.push_back({.integer = static_cast<i32>(reader.read<u32>())}); break;
            case 'L': values.push_back({.integer = static_cast<i64>(reader.read<u64>())}); break;
            case 'F': values.push_back({.real = std::bit_cast<float>(reader.read<u32>())}); break;
            case 'D': values.push_back({.real = std::bit_cast<double>(reader.read<u64>())}); break;
            default: return;
        }
    }
}

/// https://code.blender.org/2013/08/fbx-binary-file-format-specification/
bool visit_binary_fbx(std::string_view content, const FbxVisitor& visit) {
    constexpr std::size_t kSignatureBytes = 23;
    constexpr u32 kFirstWideVersion = 7500;
    std::vector<u64> ends;  // of the records that are open
    std::vector<FbxValue> values;
    try {
        ByteReader reader(bytes_of(content), "", "");
        reader.bytes(kSignatureBytes);
        const bool is_wide = reader.read<u32>() >= kFirstWideVersion;
        const auto read_size = [&] { return is_wide ? reader.read<u64>() : reader.read<u32>(); };
        while (reader.remaining() > 0 && ends.size() <= kMaxNodeDepth) {
            while (!ends.empty() && reader.offset() >= ends.back()) ends.pop_back();
            const u64 end = read_size();
            const u64 count = read_size();
            const u64 value_bytes = read_size();
            const std::string_view name = text_of(reader.bytes(reader.read<u8>()));
            if (end == 0 && ends.empty()) return true;
            if (end == 0) continue;  // closes a list of children
            read_binary_fbx_values(reader, count, values);
            reader.bytes(value_bytes);
            visit({ends.size(), name, values});
            ends.push_back(end);
        }
    } catch (const Error&) {
        return false;
    }
    require_shallow(ends.size());
    return true;
}

void read_text_fbx_values(std::string_view rest, std::vector<FbxValue>& values) {
    values.clear();
    while (values.size() < kFbxValuesRead) {
        while (!rest.empty() && is_blank(rest.front())) rest.remove_prefix(1);
        const bool quoted = rest.starts_with('"');
        const std::size_t end = quoted ? rest.find('"', 1) : rest.find_first_of(",:{} \t\r\n");
        if (end == std::string_view::npos) return;
        const std::string_view word = rest.substr(0, end);
        values.push_back(quoted
                             ? FbxValue{.text = word.substr(1)}
                             : FbxValue{word, number_in<i64>(word).value_or(0), number_in<double>(word).value_or(0)});
        const std::size_t next = rest.find_first_not_of(" \t", quoted ? end + 1 : end);
        if (next == std::string_view::npos || rest[next] != ',') return;
        rest.remove_prefix(next + 1);
    }
}

bool visit_text_fbx(std::string_view text, const FbxVisitor& visit) {
    std::size_t depth = 0;
    std::vector<FbxValue> values;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char letter = text[at];
        if (letter == '"' || letter == ';') at = std::min(text.find(letter == '"' ? '"' : '\n', at + 1), text.size());
        if (letter == '{') require_shallow(++depth);
        if (letter == '}' && depth > 0) --depth;
        if (letter != ':' || at == 0) continue;
        const std::size_t start = text.find_last_of(" \t\r\n{}:", at - 1) + 1;
        read_text_fbx_values(text.substr(at + 1), values);
        visit({depth, text.substr(start, at - start), values});
    }
    return depth == 0;
}

}  // namespace

bool for_each_fbx_record(std::string_view content, const std::function<void(const FbxRecord&)>& visit) {
    return content.starts_with("Kaydara FBX Binary") ? visit_binary_fbx(content, visit)
                                                     : visit_text_fbx(content, visit);
}

}  // namespace pica200
