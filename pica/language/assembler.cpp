// Lines, blocks and linking. The parts of a line are read by the files in assembler/.
#include "pica200/pica/language/assembler.h"

#include <fmt/core.h>

#include <limits>

#include "pica200/base/names.h"
#include "pica200/pica/language/assembler/code_image.h"
#include "pica200/pica/language/assembler/declarations.h"
#include "pica200/pica/language/assembler/instructions.h"

namespace pica200::assembler {
namespace {

constexpr std::size_t kMaxBlockDepth = 32;

struct Procedure {
    u32 start = 0;
    u32 length = 0;
};

/// An instruction that names a procedure or label, which may be defined later.
struct Reference {
    u32 address;
    Word name;
};

struct PendingEntry {
    ShaderEntry entry;
    Word procedure;
};

/// What the sources share.
struct Linkage {
    CodeImage code;
    UniformPool vertex_pool;
    std::map<std::string_view, Procedure> procedures;
    std::vector<Reference> calls;
    std::vector<PendingEntry> entries;
};

bool is_jump(Opcode opcode) { return opcode == Opcode::Jmpc || opcode == Opcode::Jmpu; }

u8 length_field(u32 length, std::string_view what, const Place& place) {
    if (length > std::numeric_limits<u8>::max())
        place.fail(fmt::format("{} has {} instructions; the limit is 255", what, length), "split it into procedures");
    return static_cast<u8>(length);
}

class SourceReader {
public:
    SourceReader(Linkage& linkage, std::string_view name)
        : linkage_(linkage),
          code_(linkage.code),
          declarations_(linkage.vertex_pool),
          own_name_(name),
          file_(name),
          entry_procedure_{"main", {name, 1, 1}} {}

    void read(std::string_view text) {
        constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
        if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
        while (!text.empty()) {
            const std::string_view line = text.substr(0, text.find('\n'));
            text.remove_prefix(std::min(line.size() + 1, text.size()));
            Scanner scanner(line, file_, next_line_++);
            read_line(scanner);
        }
        finish();
    }

private:
    struct Block {
        enum class Kind : u8 { Procedure, If, Else, Loop };
        Kind kind;
        u32 body;  ///< the address of the first instruction inside; an IF or LOOP is just before it
        Word opener;
    };

    void read_line(Scanner& scanner) {
        if (scanner.accept('#')) {  // a preprocessor's line marker
            next_line_ = scanner.decimal("a line number", std::numeric_limits<i32>::max());
            file_ = scanner.quoted().value_or(file_);
            if (file_.empty()) file_ = own_name_;
            return;
        }
        while (!scanner.at_end()) {
            const Place place = scanner.place();
            if (scanner.accept('.')) {
                read_directive(lower_case(scanner.identifier("a directive").text), place, scanner);
                break;
            }
            const Word word = scanner.identifier("an instruction");
            if (!scanner.accept(':')) {
                read_instruction(word, scanner);
                break;
            }
            if (!labels_.emplace(word.text, code_.size()).second)
                word.place.fail(fmt::format("label \"{}\" is already defined", word.text));
        }
        scanner.expect_end();
    }

    void read_directive(const std::string& name, const Place& place, Scanner& scanner) {
        if (name == "proc") {
            if (!blocks_.empty()) place.fail("a procedure cannot start inside a block", "close that block with .end");
            open(Block::Kind::Procedure, scanner.identifier("the procedure's name"));
        } else if (name == "else") {
            begin_else(place);
        } else if (name == "end") {
            declarations_.open_array() ? declarations_.close_array() : close_block(place);
        } else if (name == "entry") {
            entry_procedure_ = scanner.identifier("a procedure");
        } else if (name == "nodvle") {
            gives_entry_ = false;
        } else {
            declarations_.read(name, place, scanner);
        }
    }

    void read_instruction(const Word& word, Scanner& scanner) {
        const Statement statement = read_statement(word, scanner, declarations_.aliases());
        const Opcode opcode = statement.instruction.opcode;
        if (blocks_.empty()) word.place.fail("an instruction must be inside a procedure", "put .proc main before it");
        if (statement.target) (is_jump(opcode) ? jumps_ : linkage_.calls).push_back({code_.size(), *statement.target});
        if (code_.size() >= kVertexCodeWords && !beyond_vertex_memory_) beyond_vertex_memory_ = word.place;
        if (statement.instruction.source_count() > 0) {
            code_.add(statement.instruction, statement.operands, word.place);
        } else {
            code_.add(statement.instruction, word.place);
        }
        ends_in_flow_ = statement.target.has_value();
        if (opcode == Opcode::Ifc || opcode == Opcode::Ifu) open(Block::Kind::If, word);
        if (opcode == Opcode::Loop) open(Block::Kind::Loop, word);
        if (opcode == Opcode::Setemit) declarations_.mark_as_geometry();
    }

    void open(Block::Kind kind, const Word& opener) {
        if (blocks_.size() == kMaxBlockDepth)
            opener.place.fail(fmt::format("blocks nest at most {} deep", kMaxBlockDepth));
        blocks_.push_back({kind, code_.size(), opener});
    }

    /// The chip ends a block by address, and loses one of two changes of flow that fall on the same instruction.
    void pad(const Block& block, const Place& place) {
        if (code_.size() == 0) return;
        const Opcode last = code_[code_.size() - 1].opcode;
        const bool ends_in_break = block.kind == Block::Kind::Loop && (last == Opcode::Break || last == Opcode::Breakc);
        if (ends_in_flow_ || ends_in_break || code_.size() == block.body) code_.add({.opcode = Opcode::Nop}, place);
        ends_in_flow_ = false;
    }

    void begin_else(const Place& place) {
        if (blocks_.empty() || blocks_.back().kind != Block::Kind::If)
            place.fail(".else must be inside ifc or ifu, once");
        Block& block = blocks_.back();
        pad(block, place);
        block.kind = Block::Kind::Else;
        code_[block.body - 1].target = static_cast<u16>(code_.size());
    }

    void close_block(const Place& place) {
        if (blocks_.empty()) place.fail("there is no block for this .end to close");
        const Block block = blocks_.back();
        blocks_.pop_back();
        pad(block, place);
        const u32 end = code_.size();
        if (block.kind == Block::Kind::Procedure) {
            if (!linkage_.procedures.emplace(block.opener.text, Procedure{block.body, end - block.body}).second)
                block.opener.place.fail(fmt::format("procedure \"{}\" is already defined", block.opener.text));
            return;
        }
        Instruction& opener = code_[block.body - 1];
        if (block.kind == Block::Kind::Else) {
            opener.count = length_field(end - opener.target, "the else part", place);
        } else {
            opener.target = static_cast<u16>(block.kind == Block::Kind::Loop ? end - 1 : end);
        }
        ends_in_flow_ = true;
    }

    void finish() {
        const auto unclosed = blocks_.empty() ? declarations_.open_array() : blocks_.back().opener.place;
        if (unclosed) unclosed->fail("this block is never closed", "add .end");
        for (const auto& [address, name] : jumps_) {
            const auto label = labels_.find(name.text);
            if (label == labels_.end()) name.place.fail(fmt::format("label \"{}\" is not defined", name.text));
            code_[address].target = static_cast<u16>(label->second);
        }
        if (!gives_entry_) return;
        linkage_.entries.push_back({declarations_.entry(), entry_procedure_});
        if (beyond_vertex_memory_ && linkage_.entries.back().entry.stage == ShaderStage::Vertex) {
            beyond_vertex_memory_->fail(
                fmt::format("vertex shader code must lie in the first {} words", kVertexCodeWords),
                "shorten it, or put it before the geometry shaders");
        }
    }

    Linkage& linkage_;
    CodeImage& code_;
    Declarations declarations_;
    std::string_view own_name_;
    std::string_view file_;  ///< as the last line marker has it
    std::size_t next_line_ = 1;
    std::vector<Block> blocks_;
    std::map<std::string_view, u32> labels_;
    std::vector<Reference> jumps_;
    bool ends_in_flow_ = false;  ///< the code so far ends in a jump, a call or the end of an inner block
    std::optional<Place> beyond_vertex_memory_;
    Word entry_procedure_;
    bool gives_entry_ = true;
};

Procedure procedure_named(const Linkage& linkage, const Word& name) {
    const auto found = linkage.procedures.find(name.text);
    if (found == linkage.procedures.end())
        name.place.fail(fmt::format("procedure \"{}\" is not defined", name.text),
                        fmt::format("add .proc {}", name.text));
    return found->second;
}

ShaderProgram link(Linkage& linkage) {
    for (const auto& [address, name] : linkage.calls) {
        const Procedure procedure = procedure_named(linkage, name);
        linkage.code[address].target = static_cast<u16>(procedure.start);
        linkage.code[address].count = length_field(procedure.length, "the procedure", name.place);
    }
    ShaderProgram program;
    linkage.code.write_to(program);
    for (auto& [entry, name] : linkage.entries) {
        const Procedure procedure = procedure_named(linkage, name);
        if (procedure.length == 0)
            name.place.fail(fmt::format("procedure \"{}\" is empty", name.text), "finish it with end");
        entry.start = procedure.start;
        entry.end = procedure.start + procedure.length;
        program.entries.push_back(std::move(entry));
    }
    return program;
}

}  // namespace
}  // namespace pica200::assembler

namespace pica200 {

ShaderProgram assemble(std::span<const ShaderSource> sources) {
    assembler::Linkage linkage;
    for (const ShaderSource& source : sources) assembler::SourceReader(linkage, source.name).read(source.text);
    return assembler::link(linkage);
}

}  // namespace pica200
