#pragma once

#include "core/compile/nvrtc/Nvrtc.h"

namespace warpglass::compile {

/// How an NVRTC serves a target.
struct TargetFit
{
    Version architecture;  ///< What to compile for.
    bool cubinRuns = true; ///< If not, the driver has to translate the PTX.

    bool operator==(const TargetFit &) const = default;
};

/// Empty if the target's driver could load nothing that this NVRTC makes. `architectures` are in order.
std::optional<TargetFit> fitOf(Version compiler, const std::vector<Version> &architectures,
                               const CompileTarget &target);

struct Toolchain
{
    Nvrtc nvrtc;
    TargetFit fit;
    FeatureSet features = FeatureSet::Baseline;

    Architecture architecture() const { return {fit.architecture, features}; }
};

/// The most instructions that the toolchain can use in code that still runs on the target.
FeatureSet fullestFeatures(const Toolchain &toolchain, const CompileTarget &target);

/// The newest NVRTC whose cubins run on the target, or else one whose PTX does. Says what to install if
/// there is neither.
Result<Toolchain> chooseToolchain(const CompileTarget &target);

} // namespace warpglass::compile
