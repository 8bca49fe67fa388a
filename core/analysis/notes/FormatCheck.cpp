#include "core/analysis/notes/FormatCheck.h"

#include <fmt/format.h>

namespace warpglass::analysis {

void FormatCheck::printingUnsupported(const Context &context, const Op &op, unsigned lane,
                                      std::string_view conversion)
{
    const auto describe = [&] {
        return FindingDetails{
            threadOf(context, lane), fmt::format("called printf with `{}`, which a GPU garbles.", conversion),
            "A GPU's format has only the sizes `h`, `l` and `ll`, and no `*` for a precision. Print a "
            "`size_t` with `%llu`."};
    };
    m_findings.add({FindingLevel::Note, FindingKind::Format, lineAt(context, op, lane)},
                   {*context.block, context.warp->index, laneBit(lane)}, describe);
}

} // namespace warpglass::analysis
