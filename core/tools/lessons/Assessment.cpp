#include "core/tools/lessons/Assessment.h"

#include <fmt/format.h>

#include <array>

namespace warpglass::tools {
namespace {

struct VerdictWords
{
    std::string_view word;
    std::string_view title;
};

/// In the order of Verdict.
constexpr auto wordings = std::to_array<VerdictWords>({
    {"passed", "Passed"},
    {"refused", "Refused"},
    {"compile-error", "Does not compile"},
    {"wrong-signature", "Not the lesson's kernel"},
    {"bad-launch", "Cannot be launched"},
    {"finding", "Has a defect"},
    {"wrong-value", "Wrong value"},
    {"over-budget", "Right, but not there yet"},
    {"unchecked", "Could not be checked"},
    {"over-limit", "Over a limit"},
    {"wrong-output", "Wrong output"},
    {"unfinished", "Host code unfinished"},
    {"wrong-method", "Not done as asked"},
    {"missing", "Missing"},
});
static_assert(wordings.size() == static_cast<std::size_t>(Verdict::Missing) + 1);

} // namespace

std::string_view verdictWord(Verdict verdict)
{
    return wordings.at(static_cast<std::size_t>(verdict)).word;
}

std::string_view verdictTitle(Verdict verdict)
{
    return wordings.at(static_cast<std::size_t>(verdict)).title;
}

std::string Assessment::text() const
{
    if (failedCase.value_or(0) == 0) {
        return line ? fmt::format("Line {}: {}", *line, message) : message;
    }
    return line ? fmt::format("With {}, line {}: {}", inputs, *line, message)
                : fmt::format("With {}: {}", inputs, message);
}

} // namespace warpglass::tools
