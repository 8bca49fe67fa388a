#include "core/pictures/TraceIndices.h"

#include "core/base/Multiples.h"

namespace warpglass::pictures {

std::uint32_t warpsPerBlock(const Trace &trace)
{
    return static_cast<std::uint32_t>(divideRoundingUp(trace.block.volume(), lanesPerWarp));
}

QString indexText(Dim3 extent, std::uint64_t number)
{
    const Index3 index = indexAt(extent, number);
    if (extent.z > 1) {
        return QString("(%1, %2, %3)").arg(index.x).arg(index.y).arg(index.z);
    }
    return extent.y > 1 ? QString("(%1, %2)").arg(index.x).arg(index.y) : QString::number(index.x);
}

} // namespace warpglass::pictures
