#include "core/report/TimelineText.h"

#include "core/base/Wording.h"
#include "core/hardware/DeviceProperties.h"
#include "core/hardware/GpuProfiles.h"
#include "core/report/Json.h"

#include <fmt/format.h>

namespace warpglass {
namespace {

constexpr double microsecondsPerMillisecond = 1000;

Json nameEvent(const char *what, std::size_t row, const std::string &name)
{
    return {{"ph", "M"}, {"name", what}, {"pid", 1}, {"tid", row}, {"args", {{"name", name}}}};
}

Json callEvent(const ProgramCall &call, const experiment::RunRecord &run)
{
    const Timeline &timeline = run.program->timeline;
    const auto spanJson = [&timeline](const MemorySpan &span) {
        return Json{{"memory", timeline.block(span.block).name},
                    {"offset", span.begin},
                    {"bytes", span.end - span.begin}};
    };
    Json arguments =
        locationJson(call.location, run.sourceName(),
                     {{"reads", listOf(call.reads, spanJson)}, {"writes", listOf(call.writes, spanJson)}});
    if (call.launch) {
        arguments["launch"] = call.launch->number;
    }
    return {{"ph", "X"},
            {"name", call.title()},
            {"cat", kindWord(call.kind)},
            {"pid", 1},
            {"tid", call.stream ? *call.stream + 2 : 1},
            {"ts", call.begin * microsecondsPerMillisecond},
            {"dur", (call.end - call.begin) * microsecondsPerMillisecond},
            {"args", arguments}};
}

} // namespace

std::string traceEventsOf(const experiment::RunRecord &run)
{
    const Timeline &timeline = run.program->timeline;
    const std::string caveat = run.device->id.isSimulator() ? fmt::format(" (times are estimates for the {})",
                                                                          profileOf(run.device->id).label)
                                                            : "";
    Json events{nameEvent("process_name", 1, titleOf(*run.device) + caveat),
                nameEvent("thread_name", 1, "Host")};
    for (std::size_t stream = 0; stream < timeline.streams.size(); ++stream) {
        events.push_back(nameEvent("thread_name", stream + 2, timeline.streams[stream]));
    }
    for (const ProgramCall &call : timeline.calls) {
        events.push_back(callEvent(call, run));
    }
    return Json{{"traceEvents", events}}.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string describeCall(const ProgramCall &call, const experiment::RunRecord &record)
{
    std::vector<std::string> parts{call.title()};
    if (call.launch) {
        parts.front() = fmt::format("Launch {}: {}", call.launch->number + 1, parts.front());
    } else if (!call.writes.empty()) {
        parts.push_back(bytesText(call.writes.front().end - call.writes.front().begin));
    }
    if (call.location) {
        parts.push_back(toText(call.location));
    }
    if (!record.device->id.isSimulator()) {
        parts.push_back(durationText(call.end - call.begin));
    } else if (call.end > call.begin) {
        parts.push_back("estimated at " + durationText(call.end - call.begin));
    }
    return fmt::format("{}", fmt::join(parts, ", "));
}

} // namespace warpglass
