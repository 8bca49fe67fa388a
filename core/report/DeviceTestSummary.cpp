#include "core/report/DeviceTestSummary.h"

#include "core/base/Wording.h"
#include "core/hardware/Peaks.h"

namespace warpglass {

std::vector<DeviceTestRow> summaryOf(const DeviceTest &test, const DeviceInfo &gpu)
{
    std::vector<DeviceTestRow> rows{{"", "Measured", "Peak", "Share"}};
    const auto add = [&rows](std::string_view label, double rate, std::optional<double> peak,
                             std::string_view unit) {
        rows.push_back({std::string(label), rateText(rate, unit), peak ? rateText(*peak, unit) : "",
                        peak ? percentText(rate / *peak) : ""});
    };
    const Peaks peaks = peaksOf(gpu);
    for (const CopyRouteInfo &info : copyRouteInfos()) {
        if (test.sustained(info.route) == 0) {
            rows.push_back({std::string(info.label), "not available"});
            continue;
        }
        add(info.label, test.sustained(info.route),
            info.route == CopyRoute::OnDevice ? peaks.memoryBytesPerSecond : peaks.linkBytesPerSecond, "B/s");
    }
    add("FP32", test.singleOperationsPerSecond, peaks.singleOperationsPerSecond, "FLOP/s");
    add("FP64", test.doubleOperationsPerSecond, peaks.doubleOperationsPerSecond, "FLOP/s");
    rows.push_back({"Launch and wait", durationText(test.launchMilliseconds)});
    rows.push_back({"Each of many launches", durationText(test.queuedMilliseconds)});
    return rows;
}

} // namespace warpglass
