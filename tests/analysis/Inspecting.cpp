#include "tests/analysis/Inspecting.h"

#include "core/data/files/Files.h"

#include <fmt/format.h>

namespace warpglass::test {

experiment::Experiment experimentOn(const std::string &path)
{
    constexpr std::size_t longest = 1 << 20;
    return {.source = {sourcePath(path), readFile(sourcePath(path), longest).value()}};
}

std::string textOf(const std::vector<Finding> &findings)
{
    std::string text;
    for (const Finding &finding : findings) {
        text += fmt::format("{} at {}: {}\n", kindWord(finding.kind), briefTextOf(finding.location),
                            finding.message);
    }
    return text;
}

} // namespace warpglass::test
