#include "core/cli/measure/DeviceSections.h"

#include "core/base/Wording.h"
#include "core/hardware/DeviceProperties.h"
#include "core/hardware/GpuProfiles.h"
#include "core/hardware/Peaks.h"
#include "core/report/DeviceTestSummary.h"
#include "core/report/GpuReadings.h"
#include "core/report/Json.h"
#include "core/report/TextTable.h"

#include <fmt/format.h>

namespace warpglass::cli {
namespace {

/// A row for each size, and a column for each route.
std::string copiesText(const DeviceTest &test)
{
    std::vector<std::string> heading{"Size"};
    std::map<std::uint64_t, std::vector<std::string>> bySize;
    for (const CopyRouteInfo &info : copyRouteInfos()) {
        heading.emplace_back(info.label);
        for (const CopyRate &copy : test.copies) {
            if (copy.route == info.route) {
                std::vector<std::string> &row = bySize[copy.bytes];
                row.resize(heading.size());
                row.front() = bytesText(copy.bytes);
                row.back() = rateText(copy.bytesPerSecond, "B/s");
            }
        }
    }
    TextTable table(TextTable::Alignment::Right);
    table.addRow(heading);
    for (const auto &[bytes, row] : bySize) {
        table.addRow(row);
    }
    return table.text("  ");
}

Json testJson(const DeviceInfo &gpu, const DeviceTest &test)
{
    Json copies;
    for (const CopyRouteInfo &info : copyRouteInfos()) {
        Json &rates = copies[std::string(info.key)] = Json::array();
        for (const CopyRate &copy : test.copies) {
            if (copy.route == info.route) {
                rates.push_back({{"bytes", copy.bytes}, {"bytes_per_second", copy.bytesPerSecond}});
            }
        }
    }
    return {{"device", toText(gpu.id)},
            {"copies", copies},
            {"fp32_operations_per_second", test.singleOperationsPerSecond},
            {"fp64_operations_per_second", test.doubleOperationsPerSecond},
            {"launch_ms", test.launchMilliseconds},
            {"queued_launch_ms", test.queuedMilliseconds}};
}

Json statusJson(const DeviceInfo &gpu, const GpuStatus &status)
{
    const auto processJson = [](const GpuProcess &process) {
        return Json{{"pid", process.id}, {"name", process.name}, {"memory", orNull(process.memoryBytes)}};
    };
    Json json{{"device", toText(gpu.id)}, {"uuid", status.uuid}};
    for (const GpuReading &reading : gpuReadings()) {
        json[std::string(reading.key)] = orNull(status.*reading.value);
    }
    json["watt_limit"] = orNull(status.wattLimit);
    json["throttling"] = status.throttling ? listOf(*status.throttling, throttleWord) : Json();
    json["processes"] = status.processes ? listOf(*status.processes, processJson) : Json();
    return json;
}

std::string statusText(const DeviceInfo &gpu, const GpuStatus &status)
{
    TextTable table;
    for (const GpuReading &reading : gpuReadings()) {
        table.addRow({std::string(reading.label), reading.text(status)});
    }
    table.addRow({"Throttled", throttlingText(status)});
    table.addRow(
        {"Processes", status.processes ? std::to_string(status.processes->size()) : "not available"});
    for (const GpuProcess &process : status.processes.value_or(std::vector<GpuProcess>())) {
        table.addRow({fmt::format("  {}", process.id),
                      fmt::format("{}  {}", process.memoryBytes ? bytesText(*process.memoryBytes) : "",
                                  process.name)});
    }
    return fmt::format("{} now\n{}", titleOf(gpu), table.text("  "));
}

} // namespace

ReportSection deviceTestSection(const DeviceInfo &gpu, const DeviceTest &test)
{
    TextTable summary(TextTable::Alignment::Right);
    for (const DeviceTestRow &row : summaryOf(test, gpu)) {
        summary.addRow({row.begin(), row.end()});
    }
    return {fmt::format("Test of {}\n{}\n{}", titleOf(gpu), summary.text("  "), copiesText(test)),
            [json = testJson(gpu, test)](Json &report) { report["device_tests"].push_back(json); }};
}

ReportSection statusSection(const DeviceInfo &gpu, const GpuStatus &status)
{
    return {statusText(gpu, status),
            [json = statusJson(gpu, status)](Json &report) { report["live"].push_back(json); }};
}

} // namespace warpglass::cli
