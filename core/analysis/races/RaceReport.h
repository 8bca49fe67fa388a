#pragma once

#include "core/analysis/FindingCollector.h"
#include "core/analysis/races/ConflictSearch.h"

namespace warpglass::analysis {

enum class RaceVerdict : std::uint8_t {
    // Worth a note.
    SameValue,
    VolatileStores,

    // Defects.
    RacyRead,
    RacyWrites,
    LostUpdate,
    StaleRead,
};

/// The running warp's access, and what it conflicts with.
struct ConflictingAccess
{
    const Context &context;
    const Op &op;
    const MemoryAccess &memoryAccess;
    const WarpAccess &warpAccess;
    std::span<const Conflict> conflicts;
};

/// Tells apart the races from the harmless conflicts, and puts both into words. Returns the gravest verdict.
RaceVerdict reportConflicts(const ConflictingAccess &access, const HappensBefore &happensBefore,
                            FindingCollector &findings);

} // namespace warpglass::analysis
