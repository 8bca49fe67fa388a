#include "core/experiment/files/GpuProfileFile.h"

#include "core/base/Text.h"
#include "core/base/Wording.h"
#include "core/experiment/files/TomlReader.h"
#include "core/hardware/Calibrations.h"
#include "core/hardware/GpuProfiles.h"
#include "core/hardware/Occupancy.h"
#include "core/platform/FileReader.h"

#include <fmt/format.h>

#include <cmath>
#include <sstream>

namespace warpglass::experiment {
namespace {

constexpr int gpuProfileVersion = 1;
constexpr std::uint64_t maxGpuProfileBytes = 1 << 20;

struct FigureKey
{
    const char *key;
    std::uint32_t GpuFigures::*figure;
    std::uint32_t least;
    std::uint32_t most;
};

constexpr auto figureKeys = std::to_array<FigureKey>({
    {"multiprocessors", &GpuFigures::multiprocessors, 1, 4096},
    {"resident_threads", &GpuFigures::residentThreads, 1024, 4096},
    {"resident_blocks", &GpuFigures::residentBlocks, 1, 128},
    {"shared_kib", &GpuFigures::sharedKibibytes, 48, 1024},
    {"clock_mhz", &GpuFigures::clockMegahertz, 1, 100'000},
    {"memory_clock_mhz", &GpuFigures::memoryMegahertz, 1, 100'000},
    {"memory_bus_bits", &GpuFigures::busBits, 1, 1 << 16},
    {"l2_kib", &GpuFigures::l2Kibibytes, 1, 1 << 22},
    {"pcie_generation", &GpuFigures::linkGeneration, 1, 16},
    {"fp32_over_fp64", &GpuFigures::singleToDoubleRatio, 1, 256},
});

class GpuProfileReader : TomlReader
{
public:
    explicit GpuProfileReader(const std::string &file)
        : TomlReader(file)
    {}

    Result<GpuProfile> read(const toml::table &root)
    {
        checkVersion(root, gpuProfileVersion);
        GpuProfile profile{.key = path()};
        GpuFigures figures;
        Readers readers{
            {"version", [](Node) {}},
            {"name", [&](Node node) { profile.label = nameOf(node); }},
            {"compute_capability", [&](Node node) { figures.computeCapability = capabilityOf(node); }},
            {"memory_mib",
             [&](Node node) { figures.memoryBytes = std::uint64_t{numberOf(node, 1, 1 << 24)} << 20; }},
        };
        for (const FigureKey &each : figureKeys) {
            readers.emplace_back(
                each.key, [&](Node node) { figures.*each.figure = numberOf(node, each.least, each.most); });
        }
        const Readers required = readers;
        readers.emplace_back("costs", [&](Node node) { profile.calibration = costsOf(node); });
        readKeys(root, readers);
        requireKeys(root, required);
        profile.gpu = gpuOf(profile.label, figures);
        return unlessMistaken(std::move(profile));
    }

private:
    using Readers = std::vector<KeyReader>;

    void requireKeys(Node table, const Readers &readers)
    {
        for (const auto &[name, reader] : readers) {
            if (table.is_table() && !table.as_table()->contains(name)) {
                complain(table.source(), fmt::format("'{}' is missing.", name),
                         "`warpglass devices --calibrate` writes a whole profile.");
            }
        }
    }

    std::string nameOf(Node node)
    {
        constexpr std::size_t longest = 80;
        std::string name = stringOf(node);
        const auto isControl = [](unsigned char letter) { return letter < ' '; };
        if (name.empty() || name.size() > longest || std::ranges::any_of(name, isControl)) {
            expected(node, "a name of one line, with at most 80 characters");
        }
        return name;
    }

    std::uint32_t numberOf(Node node, std::uint32_t least, std::uint32_t most)
    {
        const std::string what =
            fmt::format("a whole number from {} to {}", groupedText(least), groupedText(most));
        const auto number = as<std::int64_t>(node, what);
        if (number < least || number > most) {
            expected(node, what);
            return least;
        }
        return static_cast<std::uint32_t>(number);
    }

    Version capabilityOf(Node node)
    {
        const std::string text =
            node.is_floating_point() ? fmt::format("{:#}", *node.value<double>()) : stringOf(node);
        const std::size_t dot = std::min(text.find('.'), text.size());
        const Version version{parseNumber<int>(text.substr(0, dot)).value_or(0),
                              parseNumber<int>(text.substr(std::min(dot + 1, text.size()))).value_or(-1)};
        if (version.major < 5 || version.major > 99 || version.minor < 0 || version.minor > 9) {
            expected(node, "a compute capability, such as \"8.6\"");
        }
        return version;
    }

    Calibration costsOf(Node table)
    {
        constexpr double most = 1e12;
        Calibration costs{.isMeasured = true};
        Readers readers;
        for (const CostInfo &info : costInfos()) {
            readers.emplace_back(info.key, [&](Node node) {
                costs[info.cost] = as<double>(node, "a number");
                if (std::isnan(costs[info.cost]) || costs[info.cost] <= 0 || costs[info.cost] > most) {
                    expected(node, "a number above 0, and at most 1e12");
                }
            });
        }
        readKeys(table, readers);
        requireKeys(table, readers);
        return costs;
    }
};

} // namespace

std::string gpuProfileText(const GpuProfile &profile)
{
    const GpuFigures figures = figuresOf(profile.gpu);
    std::ostringstream name;
    name << toml::toml_formatter(toml::value(profile.label), toml::format_flags::allow_unicode_strings);
    std::string text = fmt::format("# A GPU for Warpglass's simulator: --device sim:THIS-FILE.toml\n"
                                   "version = {}\nname = {}\ncompute_capability = \"{}\"\nmemory_mib = {}\n",
                                   gpuProfileVersion, name.str(), toText(figures.computeCapability),
                                   figures.memoryBytes >> 20);
    for (const FigureKey &each : figureKeys) {
        text += fmt::format("{} = {}\n", each.key, figures.*each.figure);
    }
    if (profile.calibration.isMeasured) {
        text += "\n# Measured by `warpglass devices --calibrate`. Times are in nanoseconds.\n[costs]\n";
        for (const CostInfo &info : costInfos()) {
            text += fmt::format("{:<38} # {}\n",
                                fmt::format("{} = {:.4g}", info.key, profile.calibration[info.cost]),
                                info.description);
        }
    }
    return text;
}

Result<DeviceId> loadGpuProfile(const std::string &path)
{
    const auto text = platform::readFile(path, maxGpuProfileBytes);
    WARPGLASS_TRY(text);
    const auto root = parseToml(*text, path);
    WARPGLASS_TRY(root);
    auto profile = GpuProfileReader(path).read(*root);
    WARPGLASS_TRY(profile);
    if (residentBlocksOf({}, {{1}, {32}}, profile->gpu) == 0) {
        return fail(ErrorCode::Unsupported,
                    fmt::format("This build does not know compute capability {}, which {} has.",
                                toText(profile->gpu.computeCapability), quotedText(path)));
    }
    if (!profile->calibration.isMeasured) {
        profile->calibration = scaledCalibration(gpuProfiles().front(), profile->gpu);
    }
    return DeviceId{.profile = std::make_shared<const GpuProfile>(std::move(*profile))};
}

Result<std::optional<DeviceId>> loadDevice(std::string_view text)
{
    constexpr std::string_view prefix = "sim:";
    if (!text.starts_with(prefix) || text.find_first_of("./") == std::string_view::npos) {
        return deviceNamed(text);
    }
    return loadGpuProfile(std::string(text.substr(prefix.size())));
}

} // namespace warpglass::experiment
