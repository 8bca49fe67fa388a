#pragma once

#include "core/tools/lessons/Archive.h"
#include "core/tools/lessons/Checker.h"
#include "core/tools/lessons/Course.h"

/// A course as one file to hand out: a zip of lessons' folders.
namespace warpglass::tools {

constexpr std::string_view packExtension = ".warplessons";

bool isPackPath(const std::string &path);

enum class Solutions { Withhold, Include };

/// The files of a pack. Each solution is run, and must pass. Withholding them also takes out all but
/// CheckRules::handedOutCases().
///
/// Only what a lesson is known to need goes in, so no draft or backup of a solution slips along.
Result<ArchiveEntries> packEntries(const Course &course, Solutions solutions, const AttemptContext &context,
                                   const Progress &progress = {});

/// Unpacks it under the user's data, in place of an earlier pack of its name, and gives that course's folder.
Result<std::string> installPack(const std::string &path, const Progress &progress = {});

} // namespace warpglass::tools
