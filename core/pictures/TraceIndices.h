#pragma once

#include "core/model/Trace.h"

#include <QString>

namespace warpglass::pictures {

std::uint32_t warpsPerBlock(const Trace &trace);

/// A block's or a thread's index with as many parts as its extent has: "4" or "(4, 0)".
QString indexText(Dim3 extent, std::uint64_t number);

inline bool hasLane(std::uint32_t mask, std::uint32_t lane)
{
    return (mask >> lane & 1) != 0;
}

} // namespace warpglass::pictures
