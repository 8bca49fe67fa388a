#pragma once

#include "core/experiment/RunRecord.h"
#include "core/model/debug/Explanation.h"

/// An Explanation in the user's terms, for the window and the command line alike.
namespace warpglass::experiment {

/// Reads `out[5]`, `c[2][3]`, `c[2, 3]`, or the bare name of a variable with one element.
Result<NamedElement> parseElement(std::string_view text, const std::vector<Buffer> &buffers);

/// "out[5]", or "c[2][3]" if it is in one of the buffers and that has a shape.
std::string elementText(const NamedElement &element, const std::vector<Buffer> &buffers);

/// "c[2][3] was written by thread (3, 2) of block 0, at line 12."
std::string writerText(const Explanation &explanation, const RunRecord &record);

/// "It had read x[3], 16 elements of a, and 32 elements of the shared tile." Empty if nobody wrote.
std::string readsText(const Explanation &explanation, const RunRecord &record);

/// Says so if the element came to another value when it was explained than it has in the report.
std::string disagreementText(const Explanation &explanation, const RunRecord &record);

} // namespace warpglass::experiment
