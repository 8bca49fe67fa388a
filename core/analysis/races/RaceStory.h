#pragma once

#include "core/analysis/Findings.h"
#include "core/analysis/races/Hearing.h"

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

/// The running warp's access, and what it clashes with.
struct ClashingAccess
{
    const Context &context;
    const Op &op;
    const Touch &touch;
    const Deed &deed;
    std::span<const Clash> clashes;
};

/// Tells apart the races from the harmless clashes, and puts both into words. Returns the gravest verdict.
RaceVerdict reportClashes(const ClashingAccess &access, const Causality &causality, Findings &findings);

} // namespace warpglass::analysis
