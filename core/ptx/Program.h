#pragma once

#include "core/model/Device.h"
#include "core/ptx/DataType.h"

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

/// A PTX module as plain data, with every name resolved. It says what is written, not what it means.
namespace warpglass::ptx {

struct Operand
{
    enum class Kind : std::uint8_t {
        Register, ///< `index` is into Function::registers.
        Special,  ///< `index` is into Program::specials.
        Variable, ///< `index` is into Program::variables.
        Function, ///< `index` is into Program::functions.
        Label,    ///< `index` is into Function::labels.
        Integer,  ///< `value` is the number.
        Float32,  ///< `value` holds the bits.
        Float64,  ///< `value` holds the bits.
        Sink,     ///< `_`
        List,     ///< `{a, b}` or `(a, b)`, in `items`.
        Pair,     ///< `a|b`, in `items`.

        // For those who rewrite a function: the address items[0] + (items[1] << index) + value.
        SignedIndexed,
        UnsignedIndexed,
    };

    Kind kind = Kind::Sink;
    bool negated = false;   ///< `!p`
    bool bracketed = false; ///< `[a+4]`
    std::uint32_t index = 0;
    std::int64_t value = 0; ///< For a register or a variable, the offset added to it.
    std::vector<Operand> items;
};

/// An index into Program::lines. It is what the simulator and its observers keep of a SourceLocation.
enum class LineId : std::uint32_t { None };

struct Instruction
{
    std::string spelling; ///< The opcode with its modifiers: "ld.global.f32".
    std::optional<Operand> guard;
    std::vector<Operand> operands;
    std::string problem; ///< Why the operands could not be read. Only code that is run has to be readable.
    LineId line = LineId::None; ///< The user's, also for code inlined from the toolkit's headers.
    int ptxLine = 0;

    /// "ld".
    std::string_view opcode() const;
};

struct Register
{
    std::string name;
    DataType type = DataType::B32;
    std::string variable; ///< The user's name for what it holds, where that is known.
};

struct Label
{
    std::string name;
    std::uint32_t instruction = 0;      ///< The one that follows it, or their count at the end.
    std::vector<std::uint32_t> targets; ///< The labels of a jump table.
};

/// A place in a variable's initial value that holds the address of something.
struct Relocation
{
    std::uint64_t offset = 0;
    unsigned bytes = 8;
    unsigned firstByte = 0; ///< Packed structs take an address one byte at a time.
    Operand target;
};

struct Variable
{
    std::string name;
    StateSpace space = StateSpace::Global;
    std::uint64_t bytes = 0;
    std::uint32_t alignment = 1;
    bool external = false;
    bool opaque = false;            ///< A texture, surface or sampler.
    std::vector<std::byte> initial; ///< The rest is zero.
    std::vector<Relocation> relocations;
    ArrayLayout layout; ///< Where it is known.
};

struct Function
{
    std::string name;
    bool isKernel = false;
    bool defined = false;

    std::optional<Dim3> maximumBlock;      ///< `.maxntid`, of which only the volume counts.
    std::optional<Dim3> requiredBlock;     ///< `.reqntid`
    std::optional<Dim3> requiredCluster;   ///< `.reqnctapercluster`
    std::vector<std::uint32_t> results;    ///< Into Program::variables.
    std::vector<std::uint32_t> parameters; ///< Into Program::variables.
    std::vector<Register> registers;       ///< Only those that an instruction names.
    std::vector<Label> labels;
    std::vector<Instruction> instructions;
    std::vector<LocalDeclaration> locals; ///< The parts of its local array, where those are known.
    std::vector<PointerDeclaration> pointers;
};

struct Program
{
    std::string sourceName;
    std::map<std::uint32_t, std::string>
        userFiles; ///< Each SourceLocation::header, by its number in `.file`.
    std::vector<SourceLocation> lines{{}};
    bool debug = false;              ///< Compiled with -G.
    std::vector<Variable> variables; ///< Those declared in functions too, and parameters.
    std::vector<Function> functions;
    std::vector<std::string> specials; ///< Such as "%tid.x".

    const SourceLocation &locationOf(LineId line) const { return lines[static_cast<std::size_t>(line)]; }

    /// "line 7", for a message. It names the file if any code lies in a header, since the message may be
    /// about that.
    std::string lineText(LineId line) const;
};

/// The bits of a number where a value of `type` is wanted.
std::uint64_t literalBits(const Operand &number, DataType type);

/// The name that the user wrote, without scopes or parameters: "tile" for "_ZZ6matmulPfE4tile".
std::string plainName(const std::string &symbol);

} // namespace warpglass::ptx
