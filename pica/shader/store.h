// The memories of the vertex or the geometry shader, and the ports that fill them.
#pragma once

#include <optional>
#include <vector>

#include "pica200/base/planes.h"
#include "pica200/pica/shader/operation.h"
#include "pica200/pica/trace/trace.h"

namespace pica200 {

/// An index reaches 128 rows, and those past the last uniform hold ones.
using UniformTable = std::array<Row, 128>;

/// Gathers the words that a port takes for one vector.
class VectorPort {
public:
    void restart() { count_ = 0; }
    /// Three words of packed float24.
    std::optional<Row> add_packed(u32 word);
    /// Four words of float32, from w to x.
    std::optional<Row> add_wide(u32 word);

private:
    std::array<u32, 4> words_{};
    u32 count_ = 0;
};

/// Whether a component is a subnormal float24. Such numbers come only from packed vectors.
bool has_subnormal(const Row& row);
Row decode_float24_row(std::span<const u32> words);

class ShaderStore {
public:
    explicit ShaderStore(u32 code_words);

    void load(const InitialState::Shader& state);

    void select_uniform(u32 value);
    void write_uniform(u32 word);
    void select_code(u32 value) { code_cursor_ = bit_field(value, 0, 12); }
    void write_code(u32 word);
    void select_descriptor(u32 value) { descriptor_cursor_ = bit_field(value, 0, 12); }
    void write_descriptor(u32 word);

    /// The last one stands for every address from its own to the end of memory.
    std::span<const Operation> operations();
    [[nodiscard]] u32 code_words() const { return code_words_; }
    [[nodiscard]] bool may_hold_subnormals() const { return may_hold_subnormals_; }
    UniformTable& uniforms() { return uniforms_; }

    /// A bit for each component of a uniform that was sent as a finite float32 beyond the range of float24.
    [[nodiscard]] u32 overflowed_components(u32 uniform) const { return overflowed_[uniform]; }
    [[nodiscard]] bool has_overflowed_uniform() const { return overflowed_ != decltype(overflowed_){}; }
    /// Whether `other` would do the same at that address.
    [[nodiscard]] bool has_same_instruction(const ShaderStore& other, u32 address) const;

private:
    void set_uniform(u32 number, const Row& value);

    u32 code_words_;
    std::vector<u32> code_;  ///< up to the last word that was written
    std::array<u32, kOperandDescriptors> descriptors_{};
    UniformTable uniforms_{};
    std::array<u8, kFloatUniforms> overflowed_{};
    bool may_hold_subnormals_ = false;

    u32 code_cursor_ = 0;
    u32 descriptor_cursor_ = 0;
    u32 uniform_cursor_ = 0;
    bool wide_uniforms_ = false;
    VectorPort uniform_port_;
    u8 recent_overflows_ = 0;  ///< a bit for each of the last words, the latest lowest

    std::vector<Operation> operations_;  ///< empty when the code or a descriptor has changed
};

}  // namespace pica200
