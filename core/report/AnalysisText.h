#pragma once

#include "core/model/Launch.h"

namespace warpglass {

/// The totals that are not 0, and the main counters of each line.
std::string profileText(const Profile &profile);

/// "file.cu:7: race: Thread 1 .." on a line of its own, with "note: " after the place for a note.
std::string findingText(const Finding &finding, const std::string &file, bool isNote);

/// "file.cu:7:3: ", as far as those are known.
std::string placeText(const std::string &file, int line, int column);

} // namespace warpglass
