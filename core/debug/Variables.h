#pragma once

#include "core/debug/Lanes.h"
#include "core/debug/Values.h"

namespace warpglass::debug {

/// An array shows no more elements than this.
constexpr std::size_t maxShownElements = 256;

/// The variables that are in scope in one frame of the leading lane, with their values in each lane of the
/// context's warp that is in the same call. `threadIdx` comes first, and the line's PTX registers last.
std::vector<VariableView> variablesOf(const SourceMap &source, const Context &context,
                                      const WrittenMemory &written, const LanePositions &lanes,
                                      unsigned leader, std::size_t frame,
                                      std::span<const std::string> expanded);

/// The variable or the shared array that a name means in a frame. Nothing if it has no value there.
std::optional<LaneObject> objectNamed(std::string_view name, const SourceMap &source,
                                      const SourceFrame &frame, LaneMemory memory);

} // namespace warpglass::debug
