// Loads and stores of parameters by name. These are rows, not memory.

#include "core/sim/Limits.h"
#include "core/sim/decode/RoutineBuilder.h"
#include "core/sim/ops/PerLane.h"

#include <algorithm>

namespace warpglass::sim {
namespace {

/// The mode is the part's position in bits.
template <class T>
T partOf(Mode mode, std::uint32_t word)
{
    return static_cast<T>(word >> static_cast<std::uint32_t>(mode));
}

template <class T>
std::uint32_t withPart(Mode mode, std::uint32_t word, T part)
{
    const auto shift = static_cast<std::uint32_t>(mode);
    return (word & ~(std::uint32_t{static_cast<T>(-1)} << shift)) | std::uint32_t{part} << shift;
}

Handler partReader(DataType type)
{
    if (ptx::sizeOf(type) == 1) {
        return ptx::isSigned(type) ? perLane<partOf<std::int8_t>> : perLane<partOf<std::uint8_t>>;
    }
    return ptx::isSigned(type) ? perLane<partOf<std::int16_t>> : perLane<partOf<std::uint16_t>>;
}

Slot rowsAt(RoutineBuilder &routine, std::uint32_t variable, std::uint32_t offset, DataType type)
{
    const auto &parameters = routine.function.parameters;
    const auto found = std::ranges::find(parameters, variable);
    if (!routine.function.isKernel || found == parameters.end()) {
        return rowAfter(routine.parameterRows(variable).first, offset / 4);
    }
    std::vector<FixedRow> rows(rowsOf(type));
    for (unsigned row = 0; row < rows.size(); ++row) {
        rows[row] = {FixedRow::Source::Argument, static_cast<std::uint32_t>(found - parameters.begin()),
                     offset / 4 + row};
    }
    return routine.builder.fixedRows(rows);
}

void emitLoad(Decoder &decoder, const ptx::Operand &target, Slot rows, std::uint32_t offset, DataType type)
{
    if (ptx::sizeOf(type) >= 4) {
        decoder.emitCopy(target, rows, type);
    } else {
        decoder.emit(partReader(type), {decoder.destination(target, type), rows}, offset % 4 * 8);
    }
}

void emitStore(Decoder &decoder, const ptx::Operand &value, Slot rows, std::uint32_t offset, DataType type)
{
    if (!RegisterFrame::holds(rows)) {
        decoder.refuse("a kernel may only read its parameters");
    }
    const Slot from = decoder.source(value, type);
    if (ptx::sizeOf(type) < 4) {
        const Handler writer =
            ptx::sizeOf(type) == 1 ? perLane<withPart<std::uint8_t>> : perLane<withPart<std::uint16_t>>;
        decoder.emit(writer, {rows, rows, from}, offset % 4 * 8);
        return;
    }
    decoder.emitRowCopy(rows, from, rowsOf(type));
}

} // namespace

bool decodeParameter(Decoder &decoder)
{
    const bool loads = decoder.opcode() == "ld";
    if ((!loads && decoder.opcode() != "st") || decoder.takeSpace() != StateSpace::Param) {
        return false;
    }
    RoutineBuilder &routine = decoder.routine();
    const ptx::Operand &place = decoder.operand(loads ? 1 : 0);
    const auto values = decoder.items(loads ? 0 : 1);
    const auto type = decoder.takeType();
    decoder.takeOneOf({"v2", "v4"});
    if (place.kind != ptx::Operand::Kind::Variable || !place.bracketed || routine.local(place.index) || !type
        || type == DataType::Pred) {
        return false;
    }
    const ptx::Variable &variable = routine.builder.program().variables[place.index];
    const unsigned bytes = ptx::sizeOf(*type);
    if (variable.space != StateSpace::Param || place.value < 0 || place.value > limits::stackBytes
        || place.value % std::min(bytes, 4U) != 0
        || rowsFor(place.value + values.size() * bytes) > rowsFor(variable.bytes)) {
        decoder.refuse("it does not fit the parameter");
    }
    auto offset = static_cast<std::uint32_t>(place.value);
    for (const ptx::Operand &value : values) {
        (loads ? emitLoad : emitStore)(decoder, value, rowsAt(routine, place.index, offset, *type), offset,
                                       *type);
        offset += bytes;
    }
    return true;
}

} // namespace warpglass::sim
