#include "core/cli/Saves.h"

#include "core/base/Containers.h"
#include "core/base/Text.h"
#include "core/base/Wording.h"
#include "core/data/files/DataFiles.h"
#include "core/data/files/Files.h"

#include <fmt/format.h>

#include <ranges>

namespace warpglass::cli {
namespace {

Result<> writeSaves(const std::vector<Assignment> &saves, const std::vector<Buffer> &results,
                    const Progress &progress)
{
    std::vector<std::pair<std::string, std::vector<Buffer>>> contents;
    for (const auto &[name, path] : saves) {
        const Buffer *buffer = findBy(results, name, &Buffer::name);
        if (buffer == nullptr) {
            return fail(ErrorCode::BadArgument,
                        fmt::format("There is no buffer {} to save.", quotedText(name)),
                        fmt::format("The run has: {}.",
                                    fmt::join(results | std::views::transform(&Buffer::name), ", ")));
        }
        auto file = std::ranges::find_if(
            contents, [&](const auto &other) { return platform::isSameFile(other.first, path); });
        if (file == contents.end()) {
            contents.push_back({path, {*buffer}});
        } else if (std::ranges::count(file->second, name, &Buffer::name) == 0) {
            file->second.push_back(*buffer);
        }
    }
    const auto files = mapped(
        contents, [&](const auto &file) { return pendingDataFile(file.second, file.first, progress); });
    return writeFiles(files, progress);
}

} // namespace

Result<std::vector<Assignment>> parseSaves(const std::vector<std::string> &words)
{
    auto saves = splitAssignments("--save", words);
    WARPGLASS_TRY(saves);
    for (const Assignment &save : *saves) {
        WARPGLASS_TRY(checkDataPath(save.value));
        const auto rival = std::ranges::find_if(*saves, [&save](const Assignment &other) {
            return other.name != save.name && platform::isSameFile(other.value, save.value);
        });
        if (rival != saves->end() && !isNpzPath(save.value)) {
            return fail(ErrorCode::BadArgument,
                        fmt::format("--save would write both {} and {} to {}.", quotedText(save.name),
                                    quotedText(rival->name), save.value),
                        "Give each a file of its own, or use .npz.");
        }
    }
    return saves;
}

Result<> saveResults(const std::vector<Assignment> &saves, const experiment::RunRecord &run,
                     experiment::InputFiles inputs, Waiter &waiter)
{
    if (!run.outcome || run.outcome->end != LaunchEnd::Finished) {
        return {};
    }
    inputs.addHeadersOf(*run.compilation);
    const experiment::InputFiles code = inputs.withoutData();
    std::vector<Assignment> allowed;
    std::vector<std::string> kept;
    for (const Assignment &save : saves) {
        WARPGLASS_TRY(code.checkOutput(save.value));
        if (run.error && !inputs.checkOutput(save.value)) {
            kept.push_back(save.value);
        } else {
            allowed.push_back(save);
        }
    }
    WARPGLASS_TRY(
        waiter.perform([&](const Progress &progress) { return writeSaves(allowed, run.results, progress); }));
    if (kept.empty()) {
        return {};
    }
    return fail(run.error->code, run.error->message(),
                fmt::format("--save did not replace {}, which this failed run read.", listText(kept)));
}

} // namespace warpglass::cli
