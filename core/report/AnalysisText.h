#pragma once

#include "core/experiment/RunRecord.h"
#include "core/report/TextTable.h"

namespace warpglass {

/// The main counters of each line.
TextTable linesTable(const Profile &profile);

/// The totals that are not 0, and the main counters of each line. `subject` begins the heading.
std::string profileText(const Profile &profile, const std::string &subject);

/// A line for each, with its grid and its block.
std::string launchesText(const Job &job, const Compilation &compilation);

/// "file.cu:7: race in launch 2: Thread 1 .." on a line of its own, with "note: " after the place for a note.
std::string findingText(const Finding &finding, const experiment::RunRecord &run, bool isNote);

/// "file.cu:7:3: ", as far as those are known.
std::string placeText(const std::string &file, int line, int column);

} // namespace warpglass
