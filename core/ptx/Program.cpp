#include "core/ptx/Program.h"

#include "core/base/Demangle.h"

#include <algorithm>
#include <bit>

namespace warpglass::ptx {

std::string Program::lineText(LineId line) const
{
    const SourceLocation &location = locationOf(line);
    const bool hasHeaderCode =
        std::ranges::any_of(lines, [](const SourceLocation &each) { return !each.header.empty(); });
    return toText(hasHeaderCode ? SourceLocation{location.line, location.file(sourceName)} : location);
}

std::string_view Instruction::opcode() const
{
    return std::string_view(spelling).substr(0, spelling.find('.'));
}

std::uint64_t literalBits(const Operand &number, DataType type)
{
    double real = 0;
    if (number.kind == Operand::Kind::Float64) {
        real = std::bit_cast<double>(number.value);
    } else if (number.kind == Operand::Kind::Float32) {
        real = std::bit_cast<float>(static_cast<std::uint32_t>(number.value));
    } else {
        real = static_cast<double>(number.value);
    }
    if (type == DataType::F32 && number.kind != Operand::Kind::Float32) {
        return std::bit_cast<std::uint32_t>(static_cast<float>(real));
    }
    return type == DataType::F64 && number.kind != Operand::Kind::Float64 ? std::bit_cast<std::uint64_t>(real)
                                                                          : number.value;
}

std::string plainName(const std::string &symbol)
{
    std::string name;
    int depth = 0;
    for (const char character : demangled(symbol)) {
        if (character == '(' || character == '<') {
            ++depth;
        } else if (character == ')' || character == '>') {
            --depth;
        } else if (depth == 0) {
            name += character;
        }
    }
    if (name.ends_with(" const")) {
        name.erase(name.rfind(' '));
    }
    return name.substr(name.find_last_of(": ") + 1);
}

} // namespace warpglass::ptx
