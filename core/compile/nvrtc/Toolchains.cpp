#include "core/compile/nvrtc/Toolchains.h"

#include "core/base/Containers.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpglass::compile {
namespace {

constexpr Version firstWithSpecificFeatures{9, 0};
constexpr Version firstWithFamilies{10, 0};
constexpr Version firstCompilerWithFamilies{12, 9};

/// Whether an NVRTC that fits the target in this way has such a variant of the architecture.
bool offers(FeatureSet features, Version compiler, const TargetFit &fit, const CompileTarget &target)
{
    switch (features) {
    case FeatureSet::Specific:
        return fit.architecture == target.computeCapability && fit.architecture >= firstWithSpecificFeatures;
    case FeatureSet::Family:
        return fit.cubinRuns && fit.architecture >= firstWithFamilies
               && compiler >= firstCompilerWithFamilies;
    case FeatureSet::Baseline:
        break;
    }
    return true;
}

Result<> checkFeatures(const CompileTarget &target)
{
    const Version first =
        target.features == FeatureSet::Family ? firstWithFamilies : firstWithSpecificFeatures;
    if (target.features == FeatureSet::Baseline || target.computeCapability >= first) {
        return {};
    }
    return fail(
        ErrorCode::BadArgument,
        fmt::format("There is no architecture {}.",
                    toText(Architecture{target.computeCapability, target.features})),
        fmt::format("The first with that letter is {}.", toText(Architecture{first, target.features})));
}

std::string adviceFor(const CompileTarget &target)
{
    constexpr Version oldestOfCuda12{5, 0};
    constexpr Version oldestOfCuda13{7, 5};
    if (target.computeCapability < oldestOfCuda12) {
        return "CUDA 12 needs compute capability 5.0 or more, so use the simulator.";
    }
    if (target.driver && target.driver->major < 12) {
        return "Install NVIDIA's driver 525 or newer.";
    }
    if (target.computeCapability < oldestOfCuda13 || (target.driver && target.driver->major == 12)) {
        return "Install the CUDA toolkit 12.9, which can stand beside other versions, or run `warpglass "
               "doctor --fetch-nvrtc`.";
    }
    return "Install a CUDA toolkit that knows this architecture, and a driver that is at least as new.";
}

Error noneSuits(const std::vector<Installation> &installations, const CompileTarget &target)
{
    const auto versions =
        mapped(installations, [](const Installation &each) { return toText(each.version); });
    const std::string driver = target.driver ? " and a driver for CUDA " + toText(*target.driver) : "";
    return {ErrorCode::NoCompiler,
            fmt::format("No installed NVRTC ({}) suits compute capability {}{}.", fmt::join(versions, ", "),
                        toText(target.computeCapability), driver),
            adviceFor(target)};
}

} // namespace

std::optional<TargetFit> fitOf(Version compiler, const std::vector<Version> &architectures,
                               const CompileTarget &target)
{
    const auto newer = std::ranges::upper_bound(architectures, target.computeCapability);
    if (newer == architectures.begin() || (target.driver && target.driver->major < compiler.major)) {
        return std::nullopt;
    }
    // A cubin runs on later GPUs of its own generation, under any driver of its major version or later.
    const Version nearest = *std::prev(newer);
    if (nearest.major == target.computeCapability.major) {
        return TargetFit{nearest, true};
    }
    // PTX runs on every later GPU, but only under a driver that is at least as new as its compiler.
    if (target.driver && *target.driver >= compiler) {
        return TargetFit{nearest, false};
    }
    return std::nullopt;
}

FeatureSet fullestFeatures(const Toolchain &toolchain, const CompileTarget &target)
{
    for (const FeatureSet features : {FeatureSet::Specific, FeatureSet::Family}) {
        if (offers(features, toolchain.nvrtc.installation().version, toolchain.fit, target)) {
            return features;
        }
    }
    return FeatureSet::Baseline;
}

Result<Toolchain> chooseToolchain(const CompileTarget &target)
{
    WARPGLASS_TRY(checkFeatures(target));
    const auto installations = findInstallations();
    WARPGLASS_TRY(installations);
    Result<Toolchain> fallback = fail(noneSuits(*installations, target));
    for (const Installation &installation : *installations) {
        if (target.driver && target.driver->major < installation.version.major) {
            continue;
        }
        const auto nvrtc = Nvrtc::load(installation);
        if (!nvrtc) {
            fallback = fallback ? fallback : fail(nvrtc.error());
            continue;
        }
        const auto fit = fitOf(installation.version, nvrtc->architectures(), target);
        if (!fit || !offers(target.features, installation.version, *fit, target)) {
            continue;
        }
        if (fit->cubinRuns) {
            return Toolchain{*nvrtc, *fit, target.features};
        }
        if (!fallback) {
            fallback = Toolchain{*nvrtc, *fit};
        }
    }
    return fallback;
}

} // namespace warpglass::compile
