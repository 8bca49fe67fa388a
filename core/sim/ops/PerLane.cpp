#include "core/sim/ops/PerLane.h"

namespace warpglass::sim {

bool emitWithOperands(Decoder &decoder, Handler handler, std::span<const DataType> types, std::uint32_t mode)
{
    Op::Slots operands{};
    for (std::size_t index = 1; index < types.size(); ++index) {
        operands[index] = decoder.source(index, types[index]);
    }
    operands[0] = decoder.destination(0, types[0]);
    return decoder.emit(handler, operands, mode);
}

} // namespace warpglass::sim
