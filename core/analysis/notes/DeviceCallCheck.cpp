#include "core/analysis/notes/DeviceCallCheck.h"

#include "core/base/Text.h"

#include <fmt/format.h>

namespace warpglass::analysis {

void DeviceCallCheck::failingCall(const Context &context, const Op &op, unsigned lane, std::string_view code,
                                  const std::string &cause)
{
    const auto call = sim::callPartsOf(instructionAt(*context.kernel, context.pcOf(op)));
    const std::string &function = context.kernel->program->functions[call->target->index].name;
    const bool isLaunch = contains(function, "LaunchDevice") || contains(function, "ParameterBuffer");
    const FindingLevel level =
        isLaunch && !context.kernel->readsLastError ? FindingLevel::Finding : FindingLevel::Note;
    m_findings.add({level, FindingKind::ApiError, lineAt(context, op, lane)},
                   {*context.block, context.warp->index, laneBit(lane)}, [&] {
                       return FindingDetails{
                           threadOf(context, lane),
                           fmt::format("made a {} that fails with {}.", isLaunch ? "launch" : "call", code),
                           cause};
                   });
}

} // namespace warpglass::analysis
