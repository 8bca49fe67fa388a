#pragma once

// For instruction sets that have no masked loads and stores. See Prelude.h for how this is included.

inline Words loadWhere(LaneMask lanes, const std::byte *memory)
{
    Words words{};
    for (const unsigned lane : LanesOf(lanes & vectorLanes)) {
        words[lane] = reinterpret_cast<const std::uint32_t *>(memory)[lane];
    }
    return words;
}

inline void storeWhere(LaneMask lanes, std::byte *memory, Words words)
{
    for (const unsigned lane : LanesOf(lanes & vectorLanes)) {
        reinterpret_cast<std::uint32_t *>(memory)[lane] = words[lane];
    }
}
