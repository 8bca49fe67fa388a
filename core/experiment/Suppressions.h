#pragma once

#include "core/model/JobOutcome.h"

#include <functional>

namespace warpglass::experiment {

/// One line of a suppressions file.
struct Suppression
{
    FindingKind kind = FindingKind::Race;
    std::string file; ///< The end of a path, in whole names.
    int line = 0;     ///< 0 for all of the file.
};

/// Lines of `KIND FILE[:LINE]`, with comments after `#`.
Result<std::vector<Suppression>> readSuppressions(const std::string &path);

/// The text of a source by its path. Empty if there is none.
using SourceTexts = std::function<std::string(const std::string &path)>;

/// Takes out of the outcome, and returns, the findings and notes that have a suppression or a comment
/// `warpglass: ignore KIND` at one of their lines. What ends a launch, or says that a check fell short,
/// stays.
std::vector<Finding> silence(JobOutcome &outcome, const std::vector<Suppression> &suppressions,
                             const std::string &sourceName, const SourceTexts &texts);

} // namespace warpglass::experiment
