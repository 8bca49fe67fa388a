#include "core/sim/decode/FloatResults.h"

#include "core/base/Text.h"

namespace warpglass::sim {

bool computesFloats(const ptx::Instruction &instruction)
{
    const auto names = [&](std::string_view type) { return contains(instruction.spelling, type); };
    return writesFirstOperand(instruction) && (names(".f16") || names(".f32") || names(".f64"));
}

Op floatAnnouncement(RoutineBuilder &routine, const ptx::Instruction &instruction)
{
    constexpr std::uint32_t floatExponent = 0x7f800000;
    constexpr std::uint32_t doubleExponent = 0x7ff00000;
    const ptx::Operand &result = instruction.operands.front();
    if (result.kind != ptx::Operand::Kind::Register || contains(instruction.spelling, ".f16")) {
        return {announceFloats};
    }
    const ptx::DataType type = routine.function.registers[result.index].type;
    if (type == ptx::DataType::F64) {
        return {announceFloats, {rowAfter(routine.frame.slotOf(result.index))}, doubleExponent};
    }
    return {announceFloats,
            {type == ptx::DataType::F32 ? routine.frame.slotOf(result.index) : Slot::Zero},
            floatExponent};
}

} // namespace warpglass::sim
