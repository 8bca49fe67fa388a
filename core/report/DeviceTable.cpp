#include "core/report/DeviceTable.h"

#include "core/base/Containers.h"
#include "core/base/Wording.h"
#include "core/hardware/AttributeGuide.h"
#include "core/hardware/DeviceProperties.h"
#include "core/hardware/Peaks.h"
#include "core/report/TextTable.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <utility>

namespace warpglass {
namespace {

using Devices = std::span<const DeviceInfo>;
using CellOf = std::function<std::string(const DeviceInfo &)>;

constexpr const char *missing = "not available";

DeviceRow filled(DeviceRow row, Devices devices, const CellOf &cellOf)
{
    std::string known;
    for (const DeviceInfo &device : devices) {
        if (const std::string &cell = row.cells.emplace_back(cellOf(device)); cell != missing) {
            row.differs = row.differs || (!known.empty() && known != cell);
            known = cell;
        }
    }
    return row;
}

void addProperties(std::vector<DeviceRow> &rows, Devices devices)
{
    const std::vector<DeviceProperty> properties = propertiesOf(devices.front());
    for (std::size_t index = 0; index < properties.size(); ++index) {
        const DeviceProperty &property = properties[index];
        rows.push_back(filled(
            {std::string(property.group), std::string(property.label), explanationOf(property.key)}, devices,
            [index](const DeviceInfo &device) { return propertiesOf(device)[index].text(); }));
    }
}

void addPeaks(std::vector<DeviceRow> &rows, Devices devices)
{
    const auto add = [&](const char *label, std::optional<double> Peaks::*peak, const char *unit,
                         const char *explanation) {
        rows.push_back(
            filled({"Peaks in theory", label, explanation}, devices, [&](const DeviceInfo &device) {
                const std::optional<double> rate = peaksOf(device).*peak;
                return rate ? rateText(*rate, unit) : missing;
            }));
    };
    add("FP32", &Peaks::singleOperationsPerSecond, "FLOP/s",
        "A fused multiply-add in every lane at every tick, which counts as two operations.");
    add("FP64", &Peaks::doubleOperationsPerSecond, "FLOP/s",
        "The same in double precision, without tensor cores.");
    add("Memory", &Peaks::memoryBytesPerSecond, "B/s",
        "The bus's width, twice in each tick of the memory's clock.");
    add("Link to the host", &Peaks::linkBytesPerSecond, "B/s",
        "PCI Express, each way, before its packets take their share.");
}

void addPeers(std::vector<DeviceRow> &rows, Devices devices)
{
    if (std::ranges::all_of(devices, &DeviceId::isSimulator, &DeviceInfo::id)) {
        return;
    }
    rows.push_back(
        filled({"Peer access", "Can reach", "The GPUs whose memory its kernels can read and write directly."},
               devices, [](const DeviceInfo &device) -> std::string {
                   if (device.id.isSimulator()) {
                       return missing;
                   }
                   return device.peers.empty() ? "no other GPU"
                                               : fmt::format("GPU {}", fmt::join(device.peers, ", "));
               }));
}

std::string attributeText(const std::string &name, std::optional<std::int32_t> value)
{
    if (!value) {
        return missing;
    }
    const bool isIdentifier = name.ends_with("_ID") || name.ends_with("_MASK");
    const std::string number = *value < 0 || isIdentifier ? std::to_string(*value) : groupedText(*value);
    return name.ends_with("CLOCK_RATE") ? number + " kHz" : number;
}

void addAttributes(std::vector<DeviceRow> &rows, Devices devices)
{
    std::vector<std::string> names;
    for (const DeviceInfo &device : devices) {
        for (const DeviceAttribute &attribute : device.attributes) {
            addOnce(names, attribute.name);
        }
    }
    for (const std::string_view group : attributeGroups()) {
        for (const std::string &name : names) {
            if (groupOfAttribute(name) == group) {
                rows.push_back(filled({fmt::format("Attributes: {}", group), name, explanationOf(name)},
                                      devices, [&name](const DeviceInfo &device) {
                                          return attributeText(name, device.attribute(name));
                                      }));
            }
        }
    }
}

} // namespace

std::vector<DeviceRow> deviceRows(Devices devices, DeviceDetail detail)
{
    std::vector<DeviceRow> rows;
    if (devices.empty()) {
        return rows;
    }
    addProperties(rows, devices);
    addPeaks(rows, devices);
    addPeers(rows, devices);
    if (detail == DeviceDetail::EveryAttribute) {
        addAttributes(rows, devices);
    }
    return rows;
}

std::string deviceRowsText(const std::vector<DeviceRow> &rows)
{
    TextTable table;
    std::string_view group;
    for (const DeviceRow &row : rows) {
        if (std::exchange(group, row.group) != row.group) {
            table.addRow({row.group});
        }
        std::vector<std::string> cells{(row.differs ? "* " : "  ") + row.label};
        appendTo(cells, row.cells);
        table.addRow(std::move(cells));
    }
    return table.text() + (std::ranges::any_of(rows, &DeviceRow::differs) ? "* The devices differ.\n" : "");
}

} // namespace warpglass
