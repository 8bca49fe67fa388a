#pragma once

#include "core/tools/grading/Grader.h"

namespace warpglass::tools {

/// A header and a row for each submission. Scripts depend on the columns: add to them, and change none.
/// No cell begins so that a spreadsheet would take it for a formula.
std::string csvReportOf(const Gradebook &book);

/// One page with no scripts, which loads nothing. It has each source, with the line at fault marked.
std::string htmlReportOf(const Gradebook &book);

} // namespace warpglass::tools
