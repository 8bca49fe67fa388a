#include "core/cli/debug/Explaining.h"

#include "core/client/DebugService.h"
#include "core/experiment/debug/Provenance.h"
#include "core/report/Json.h"

#include <fmt/format.h>

namespace warpglass::cli {
namespace {

Json explanationJson(const Explanation &explanation, const std::string &sourceName,
                     const std::string &message)
{
    const auto writeJson = [&sourceName](const Explanation::Write &write) {
        return locationJson(write.location, sourceName,
                            {{"block", tripleJson(write.thread.block)},
                             {"thread", tripleJson(write.thread.thread)},
                             {"launch", write.earlierLaunches},
                             {"launch_index", write.launch.index},
                             {"round", write.launch.round}});
    };
    const auto readJson = [&sourceName](const Explanation::Read &read) {
        return locationJson(read.location, sourceName,
                            {{"buffer", read.element.buffer}, {"index", read.element.index}});
    };
    return {{"buffer", explanation.element.buffer},
            {"index", explanation.element.index},
            {"writes", listOf(explanation.writes, writeJson)},
            {"write_count", explanation.writeCount},
            {"reads", listOf(explanation.reads, readJson)},
            {"shared_reads", listOf(explanation.sharedReads, readJson)},
            {"reads_cut", explanation.readsAreCut},
            {"message", message}};
}

/// A line for each line of the source that read a buffer, with the first elements that it read.
std::string readsByLine(const Explanation &explanation, const std::vector<Buffer> &buffers)
{
    constexpr std::size_t mostListed = 8;
    std::map<SourceLocation, std::vector<std::string>> lines;
    for (const Explanation::Read &read : explanation.reads) {
        if (std::vector<std::string> &listed = lines[read.location]; listed.size() <= mostListed) {
            listed.push_back(listed.size() < mostListed ? experiment::elementText(read.element, buffers)
                                                        : "…");
        }
    }
    std::string text;
    for (const auto &[line, elements] : lines) {
        text += fmt::format("  {}: {}\n", toText(line), fmt::join(elements, ", "));
    }
    return text;
}

} // namespace

Result<> addExplanation(Report &report, std::string_view element, Waiter &waiter)
{
    const experiment::RunRecord &run = *report.run;
    const Result<NamedElement> named = experiment::parseElement(element, run.inputs);
    WARPGLASS_TRY(named);
    client::DebugService service;
    const Result<Explanation> explanation =
        waiter.resultOf(service.explain(*run.job, *named, waiter.token()));
    WARPGLASS_TRY(explanation);
    std::string message = experiment::writerText(*explanation, run);
    for (const std::string &sentence :
         {experiment::readsText(*explanation, run), experiment::disagreementText(*explanation, run)}) {
        message += sentence.empty() ? "" : ' ' + sentence;
    }
    const Json json = explanationJson(*explanation, run.job->image.sourceName, message);
    report.sections.push_back(
        sectionWith(message + '\n' + readsByLine(*explanation, run.inputs), {{"explanation", json}}));
    return {};
}

} // namespace warpglass::cli
