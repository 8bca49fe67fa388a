#include "core/analysis/notes/FormatCheck.h"

#include <fmt/format.h>

namespace warpglass::analysis {

void FormatCheck::printingUnsupported(const Context &context, const Op &op, unsigned lane,
                                      std::string_view conversion)
{
    m_findings.addNote(
        FindingKind::Format, context, op, laneBit(lane),
        fmt::format("called printf with `{}`, which a GPU garbles.", conversion),
        "A GPU's format has only the sizes `h`, `l` and `ll`, and no `*` for a precision. Print a "
        "`size_t` with `%llu`.");
}

} // namespace warpglass::analysis
