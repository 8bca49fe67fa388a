#pragma once

#include "core/sim/Op.h"

#include <string>

namespace warpglass::sim {

/// One lane's access outside an array.
struct Overrun
{
    unsigned lane = 0;
    std::uint64_t address = 0;
    std::int64_t index = 0;
    std::int64_t count = 0; ///< How many elements the array has.
};

/// The cure that the evidence points to: the backward slice of the address, the values in it if the code is
/// literal, and the launch's shape. Without evidence it names none.
std::string overrunHint(const Context &context, const Op &op, const Overrun &overrun);

} // namespace warpglass::sim
