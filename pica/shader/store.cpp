#include "pica200/pica/shader/store.h"

#include <algorithm>
#include <cmath>

#include "pica200/base/floats.h"
#include "pica200/pica/record/command_list.h"

namespace pica200 {
namespace {

/// As the chip takes a float32: truncated, without subnormals or a negative zero.
float narrow_to_float24(u32 word) {
    const auto value = std::bit_cast<float>(word);
    if (std::abs(value) < kLeastFloat24) return 0;
    if (std::abs(value) >= kBeyondFloat24) return std::copysign(std::numeric_limits<float>::infinity(), value);
    return std::isnan(value) ? value : std::bit_cast<float>(word & kFloat24Bits);
}

}  // namespace

Row decode_float24_row(std::span<const u32> words) {
    Row row{};
    for (std::size_t axis = 0; axis < std::min<std::size_t>(words.size(), 4); ++axis)
        row[axis] = Float24::decode(words[axis]) + 0.0F;
    return row;
}

bool has_subnormal(const Row& row) {
    return std::any_of(row.begin(), row.end(),
                       [](float value) { return value != 0 && std::abs(value) < kLeastFloat24; });
}

std::optional<Row> VectorPort::add_packed(u32 word) {
    words_[count_++] = word;
    if (count_ < 3) return std::nullopt;
    restart();
    return decode_float24_row(unpack_float24_vector({words_[0], words_[1], words_[2]}));
}

std::optional<Row> VectorPort::add_wide(u32 word) {
    words_[count_++] = word;
    if (count_ < 4) return std::nullopt;
    restart();
    return Row{{narrow_to_float24(words_[3]), narrow_to_float24(words_[2]), narrow_to_float24(words_[1]),
                narrow_to_float24(words_[0])}};
}

ShaderStore::ShaderStore(u32 code_words) : code_words_(code_words) {
    std::fill(uniforms_.begin() + kFloatUniforms, uniforms_.end(), Row{{1, 1, 1, 1}});
}

void ShaderStore::load(const InitialState::Shader& state) {
    code_.assign(state.code.begin(), state.code.begin() + static_cast<std::ptrdiff_t>(
                                                              std::min<std::size_t>(state.code.size(), code_words_)));
    std::copy_n(state.descriptors.begin(), std::min(state.descriptors.size(), descriptors_.size()),
                descriptors_.begin());
    for (u32 number = 0; number < kFloatUniforms && std::size_t{4} * number < state.float_uniforms.size(); ++number) {
        set_uniform(number, decode_float24_row(std::span(state.float_uniforms).subspan(std::size_t{4} * number)));
    }
    operations_.clear();
}

void ShaderStore::select_uniform(u32 value) {
    uniform_cursor_ = bit_field(value, 0, 8);
    wide_uniforms_ = bit_field(value, 31, 1) != 0;
    uniform_port_.restart();
}

void ShaderStore::write_uniform(u32 word) {
    const float magnitude = std::abs(std::bit_cast<float>(word));
    const bool overflows = magnitude >= kBeyondFloat24 && std::isfinite(magnitude);
    recent_overflows_ = static_cast<u8>(recent_overflows_ << 1 | (overflows ? 1 : 0));
    const std::optional<Row> value = wide_uniforms_ ? uniform_port_.add_wide(word) : uniform_port_.add_packed(word);
    if (!value || uniform_cursor_ >= kFloatUniforms) return;
    overflowed_[uniform_cursor_] = wide_uniforms_ ? recent_overflows_ & 0xF : 0;
    set_uniform(uniform_cursor_++, *value);
}

bool ShaderStore::has_same_instruction(const ShaderStore& other, u32 address) const {
    const auto word_in = [&](const std::vector<u32>& code) { return address < code.size() ? code[address] : 0; };
    const Instruction instruction = Instruction::decode(word_in(code_));
    return word_in(code_) == word_in(other.code_) &&
           (instruction.source_count() == 0 ||
            descriptors_[instruction.descriptor] == other.descriptors_[instruction.descriptor]);
}

void ShaderStore::set_uniform(u32 number, const Row& value) {
    uniforms_[number] = value;
    may_hold_subnormals_ |= has_subnormal(value);
}

void ShaderStore::write_code(u32 word) {
    if (code_cursor_ >= code_words_) return;
    if (code_cursor_ >= code_.size()) code_.resize(code_cursor_ + 1);
    if (std::exchange(code_[code_cursor_++], word) != word) operations_.clear();
}

void ShaderStore::write_descriptor(u32 word) {
    if (descriptor_cursor_ < kOperandDescriptors && std::exchange(descriptors_[descriptor_cursor_++], word) != word)
        operations_.clear();
}

std::span<const Operation> ShaderStore::operations() {
    if (operations_.empty()) {
        operations_.reserve(code_.size() + 1);
        for (const u32 word : code_) operations_.push_back(Operation::decode(word, descriptors_));
        operations_.push_back(Operation::decode(0, descriptors_));
    }
    return operations_;
}

}  // namespace pica200
