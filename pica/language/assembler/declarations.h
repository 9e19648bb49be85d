#pragma once

#include <array>
#include <optional>

#include "pica200/pica/language/assembler/operands.h"

namespace pica200::assembler {

/// Uniforms grow upwards from the first register, and each file's constants downwards from the last.
struct UniformPool {
    /// Indexed by RegisterKind.
    std::array<u32, 3> next{};
    std::array<u32, 3> end{kBooleanUniforms, kIntegerUniforms, kFloatUniforms};  ///< the lowest constant of any file
    std::map<std::string_view, ShaderSymbol> symbols;
};

/// The directives of one source file that name registers and describe its shader entry.
class Declarations {
public:
    explicit Declarations(UniformPool& vertex_pool) : vertex_pool_(vertex_pool) {}

    /// The rest of a line whose directive is `name`, in lower case. An unknown name is an error.
    void read(const std::string& name, const Place& place, Scanner& scanner);

    /// Where the constant array that is still open began.
    [[nodiscard]] std::optional<Place> open_array() const;
    void close_array();

    /// SETEMIT makes a geometry shader of any file.
    void mark_as_geometry() { entry_.stage = ShaderStage::Geometry; }

    [[nodiscard]] const Aliases& aliases() const { return aliases_; }
    [[nodiscard]] ShaderEntry entry() const;

private:
    using Vector = std::array<u32, 4>;
    struct ConstantArray {
        Word name;
        u32 declared_size;  ///< 0 if the rows decide
        std::vector<Vector> rows;
    };

    void read_alias(Scanner& scanner);
    void read_uniforms(Scanner& scanner, RegisterKind file);
    void read_constant(Scanner& scanner, RegisterKind file);
    void read_array_line(Scanner& scanner);
    void read_setting(Scanner& scanner, RegisterKind file);
    void read_input(Scanner& scanner);
    void read_output(Scanner& scanner);
    void read_geometry_mode(Scanner& scanner, const Place& place);

    UniformPool& pool() { return geometry_pool_ ? *geometry_pool_ : vertex_pool_; }
    ShaderSymbol allocate_uniform(const Word& name, RegisterKind file, u32 count);
    void define_constants(const Word& name, RegisterKind file, const std::vector<Vector>& rows);
    void define_symbol(const Word& name, ShaderRegister first, u32 count);
    void add_output(const ShaderOutput& output, const Place& place);

    UniformPool& vertex_pool_;
    std::optional<UniformPool> geometry_pool_;
    std::array<u32, 3> constant_counts_{};
    std::optional<ConstantArray> array_;
    bool has_uniforms_ = false;
    Aliases aliases_;
    ShaderEntry entry_;
};

}  // namespace pica200::assembler
