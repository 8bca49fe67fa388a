#include "core/sim/decode/Unsupported.h"

#include "core/base/Text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

namespace warpglass::sim {
namespace {

struct Feature
{
    std::string_view name;
    std::vector<std::string_view> beginnings;
    std::string_view mark; ///< Anywhere in the spelling.
};

} // namespace

Error errorOf(const Unsupported &refusal, const ptx::Program &program)
{
    std::string place;
    if (refusal.line != ptx::LineId::None) {
        place = " at " + toText(program.locationOf(refusal.line));
    } else if (refusal.ptxLine != 0) {
        place = fmt::format(" at line {} of the PTX", refusal.ptxLine);
    }
    const std::string reason = refusal.reason.empty() ? "" : ": " + refusal.reason;
    return {ErrorCode::Unsupported,
            fmt::format("The simulator cannot run {}{}{}.", refusal.what, place, reason),
            "Run this kernel on a GPU."};
}

std::string missingFeature(std::string_view spelling)
{
    const auto features = std::to_array<Feature>({
        {"cube maps", {}, "cube."},
        {"multisampled textures", {}, "2dms."},
        {"queries of textures and surfaces", {"txq.", "suq.", "istypep."}},
        {"formatted stores and reductions on surfaces", {"sust.p.", "sured."}},
        {"tensor memory", {"tcgen05."}},
        {"tensor copies in im2col mode", {}, "im2col"},
        {"changes to a tensor map in a kernel", {"tensormap."}},
        {"this part of the device runtime",
         {"__cudaCDP", "cudaLaunchDevice", "cudaGetParameterBuffer", "cudaGraph"}},
        {"memory that spans several GPUs", {"multimem."}},
        {"stack arrays of a size that is not constant (alloca)", {"alloca.", "stacksave.", "stackrestore."}},
    });
    for (const Feature &feature : features) {
        const bool begins = std::ranges::any_of(
            feature.beginnings, [&](std::string_view beginning) { return spelling.starts_with(beginning); });
        if (begins || (!feature.mark.empty() && contains(spelling, feature.mark))) {
            return "it does not simulate " + std::string(feature.name);
        }
    }
    return {};
}

} // namespace warpglass::sim
