#pragma once

#include "core/hardware/Occupancy.h"

namespace warpglass {

/// "32 registers a thread, no spills, 4 KiB of shared memory a block".
std::string needsText(const Occupancy &occupancy);

/// What would raise it, or what else keeps the device from being full. May be empty.
std::string adviceText(const Occupancy &occupancy);

} // namespace warpglass
