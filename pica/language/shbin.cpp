#include "pica200/pica/language/shbin.h"

#include <fmt/core.h>

#include <algorithm>

#include "pica200/base/byte_stream.h"

namespace pica200 {
namespace {

constexpr u32 kCodeHeaderBytes = 0x28;
constexpr u32 kEntryHeaderBytes = 0x40;
constexpr u32 kDescriptorBytes = 8;
constexpr u32 kConstantBytes = 20;
constexpr u32 kOutputBytes = 8;
constexpr u32 kSymbolBytes = 8;
constexpr u16 kPicassoVersion = 0x1002;

// Entries can share their tables, so without limits a small file could expand without bound.
constexpr u32 kMaxShbinEntries = 256;
constexpr u32 kMaxTableRows = 512;
constexpr std::size_t kMaxSymbolLength = 256;

/// The symbol table numbers all register files in one sequence.
struct SymbolRange {
    RegisterKind kind;
    u32 first_code;
};
constexpr std::array<SymbolRange, 4> kSymbolRanges{{{RegisterKind::Input, 0x00},
                                                    {RegisterKind::Float, 0x10},
                                                    {RegisterKind::Integer, 0x70},
                                                    {RegisterKind::Boolean, 0x78}}};

u32 symbol_code(ShaderRegister where) {
    const auto* range = std::find_if(kSymbolRanges.begin(), kSymbolRanges.end(),
                                     [&](SymbolRange candidate) { return candidate.kind == where.kind; });
    return range->first_code + where.number;
}

void expect_magic(ByteReader& reader, std::string_view magic) {
    if (text_of(reader.bytes(magic.size())) != magic)
        reader.fail(fmt::format("not a SHBIN file: \"{}\" is missing", magic));
}

/// Reads an offset from `base` and a count, then the rows that they describe.
template <class ReadRow>
auto read_shbin_table(ByteReader& header, u64 base, std::string_view what, u32 row_bytes, u32 max_rows,
                      ReadRow read_row) {
    const u64 offset = base + header.read<u32>();
    const u32 count = header.read<u32>();
    if (count > max_rows) header.fail(fmt::format("the {} has {} rows; the limit is {}", what, count, max_rows));
    std::vector<decltype(read_row(header))> rows;
    for (u64 i = 0; i < count; ++i) {
        ByteReader row = header.part(what, offset + i * row_bytes, row_bytes);
        rows.push_back(read_row(row));
    }
    return rows;
}

ShaderConstant read_constant(ByteReader& row) {
    const u16 type = row.read<u16>();
    ShaderConstant constant{.where = {static_cast<RegisterKind>(type), row.read<u16>()}};
    const RegisterKind file = constant.where.kind;
    if (type > static_cast<u16>(RegisterKind::Float) || constant.where.number >= register_count(file))
        row.fail("a constant names a register that does not exist");
    if (file == RegisterKind::Boolean) {
        constant.value[0] = row.read<u8>() != 0 ? 1 : 0;
    } else {
        for (u32& lane : constant.value)
            lane = file == RegisterKind::Float ? bit_field(row.read<u32>(), 0, 24) : row.read<u8>();
    }
    return constant;
}

ShaderOutput read_output(ByteReader& row) {
    constexpr auto kNames = names_of(OutputKind{});
    const u16 type = row.read<u16>();
    const bool is_known = type < kNames.size() && !kNames[type].empty();
    const ShaderOutput output{is_known ? static_cast<OutputKind>(type) : OutputKind::Dummy, row.read<u16>(),
                              static_cast<u8>(row.read<u16>() & 0xF)};
    if (output.number >= register_count(RegisterKind::Output)) row.fail("an output names a register past o15");
    return output;
}

ShaderSymbol read_symbol(ByteReader& row, std::string_view names) {
    const u32 name_offset = row.read<u32>();
    const u32 first = row.read<u16>();
    const u32 last = row.read<u16>();
    if (name_offset >= names.size()) row.fail("a uniform's name lies outside the table of names");
    const std::string_view rest = names.substr(name_offset, kMaxSymbolLength);
    for (const auto& [file, first_code] : kSymbolRanges) {
        if (first >= first_code && first <= last && last < first_code + register_count(file))
            return {std::string(rest.substr(0, rest.find('\0'))), {file, first - first_code}, last - first + 1};
    }
    row.fail("a uniform names registers that do not exist");
}

std::string_view read_symbol_names(const ByteReader& file, u64 base) {
    ByteReader field = file.part("shader entry", base + kEntryHeaderBytes - 8, 8);
    const u64 offset = base + field.read<u32>();
    const u32 size = field.read<u32>();
    return text_of(field.part("table of names", offset, size).bytes(size));
}

ShaderEntry read_entry(const ByteReader& file, u64 base, std::size_t code_words) {
    ByteReader header = file.part("shader entry", base, kEntryHeaderBytes);
    expect_magic(header, "DVLE");
    header.read<u16>();  // version
    ShaderEntry entry;
    entry.stage = static_cast<ShaderStage>(header.read<u8>());
    if (entry.stage > ShaderStage::Geometry) header.fail("a shader is neither a vertex nor a geometry shader");
    entry.merges_outputs = (header.read<u8>() & 1) != 0;
    entry.start = header.read<u32>();
    if (entry.start >= code_words) header.fail("a shader starts beyond the end of the code");
    entry.end = header.read<u32>();
    entry.input_mask = header.read<u16>();
    header.read<u16>();  // the output mask, which follows from the output table
    entry.geometry = {static_cast<GeometryInput>(header.read<u8>()), header.read<u8>(), header.read<u8>(),
                      header.read<u8>()};
    if (entry.geometry.mode > GeometryInput::Fixed) header.fail("a shader has an unknown geometry mode");

    entry.constants = read_shbin_table(header, base, "constant table", kConstantBytes, kMaxTableRows, read_constant);
    header.bytes(8);  // labels
    entry.outputs = read_shbin_table(header, base, "output table", kOutputBytes, kMaxTableRows, read_output);
    const std::string_view names = read_symbol_names(file, base);
    entry.symbols = read_shbin_table(header, base, "uniform table", kSymbolBytes, kMaxTableRows,
                                     [&](ByteReader& row) { return read_symbol(row, names); });
    return entry;
}

void append_constant(Bytes& bytes, const ShaderConstant& constant) {
    const std::size_t end = bytes.size() + kConstantBytes;
    append_le<u16>(bytes, constant.where.kind, constant.where.number);
    const auto [x, y, z, w] = constant.value;
    if (constant.where.kind == RegisterKind::Float) {
        append_le<u32>(bytes, x, y, z, w);
    } else {
        append_le<u8>(bytes, x, y, z, w);
    }
    bytes.resize(end);
}

Bytes encode_entry(const ShaderEntry& entry) {
    Bytes header;
    append_bytes(header, bytes_of("DVLE"));
    append_le<u16>(header, kPicassoVersion);
    append_le<u8>(header, entry.stage, entry.merges_outputs);
    append_le<u32>(header, entry.start, entry.end);
    append_le<u16>(header, entry.input_mask, entry.output_mask());
    const GeometryLayout& geometry = entry.geometry;
    append_le<u8>(header, geometry.mode, geometry.first_uniform, geometry.full_vertices, geometry.fixed_vertices);

    Bytes tables;
    const auto begin_table = [&](std::size_t count) {
        append_le<u32>(header, kEntryHeaderBytes + tables.size(), count);
    };
    begin_table(entry.constants.size());
    for (const ShaderConstant& constant : entry.constants) append_constant(tables, constant);
    begin_table(0);  // labels
    begin_table(entry.outputs.size());
    for (const ShaderOutput& output : entry.outputs) append_le<u16>(tables, output.kind, output.number, output.mask, 0);
    begin_table(entry.symbols.size());
    std::string names;
    for (const ShaderSymbol& symbol : entry.symbols) {
        append_le<u32>(tables, names.size());
        append_le<u16>(tables, symbol_code(symbol.first), symbol_code(symbol.first) + symbol.count - 1);
        names += symbol.name + '\0';
    }
    begin_table(names.size());
    append_bytes(tables, bytes_of(names));

    append_bytes(header, tables);
    header.resize(round_up(header.size(), sizeof(u32)));
    return header;
}

Bytes encode_code_image(const ShaderProgram& program) {
    const std::size_t descriptors_offset = kCodeHeaderBytes + sizeof(u32) * program.code.size();
    const std::size_t size = descriptors_offset + kDescriptorBytes * program.descriptors.size();
    Bytes bytes;
    append_bytes(bytes, bytes_of("DVLP"));
    append_le<u32>(bytes, 0, kCodeHeaderBytes, program.code.size(), descriptors_offset, program.descriptors.size(),
                   size, 0, 0, 0);
    append_bytes(bytes, raw_bytes(program.code));
    for (const u32 descriptor : program.descriptors) append_le<u64>(bytes, descriptor);
    return bytes;
}

}  // namespace

bool is_shbin(ByteView file) { return text_of(file).starts_with("DVLB"); }

ShaderProgram decode_shbin(ByteView file, const std::string& name) {
    ByteReader reader(file, name, "assemble the shader again with picasso");
    expect_magic(reader, "DVLB");
    const u32 entry_count = reader.read<u32>();
    if (entry_count > kMaxShbinEntries)
        reader.fail(fmt::format("the file has {} shaders; the limit is {}", entry_count, kMaxShbinEntries));
    const std::vector<u32> entry_offsets = reader.words(entry_count);

    const u64 base = reader.offset();
    expect_magic(reader, "DVLP");
    reader.read<u32>();  // version
    const auto first_word = [](ByteReader& row) { return row.read<u32>(); };
    ShaderProgram program;
    program.code = read_shbin_table(reader, base, "code", sizeof(u32), kGeometryCodeWords, first_word);
    program.descriptors =
        read_shbin_table(reader, base, "descriptor table", kDescriptorBytes, kOperandDescriptors, first_word);
    for (const u32 offset : entry_offsets) program.entries.push_back(read_entry(reader, offset, program.code.size()));
    return program;
}

Bytes encode_shbin(const ShaderProgram& program) {
    Bytes header;
    append_bytes(header, bytes_of("DVLB"));
    append_le<u32>(header, program.entries.size());
    const std::size_t header_size = header.size() + sizeof(u32) * program.entries.size();
    Bytes body = encode_code_image(program);
    for (const ShaderEntry& entry : program.entries) {
        append_le<u32>(header, header_size + body.size());
        append_bytes(body, encode_entry(entry));
    }
    append_bytes(header, body);
    return header;
}

}  // namespace pica200
