#include "core/compile/reflect/Reflection.h"

#include "core/base/Containers.h"
#include "core/compile/nvrtc/Log.h"
#include "core/compile/reflect/DebugInfo.h"
#include "core/compile/reflect/Names.h"
#include "core/compile/reflect/Probe.h"

#include <algorithm>

namespace warpglass::compile {
namespace {

/// A probe can reveal pointers to more structs, as deep as types are read.
constexpr int maxProbeRounds = 2;

DebugInfo completeDebugInfo(const Nvrtc &nvrtc, BuildInput &input, std::vector<std::byte> cubin,
                            const std::vector<KernelInfo> &kernels)
{
    const std::vector<std::string> symbols = mapped(kernels, &KernelInfo::symbol);
    DebugInfo info = readDebugInfo(std::move(cubin), symbols);
    for (int round = 0; round < maxProbeRounds; ++round) {
        const std::string probes = probeCode(info, round);
        if (probes.empty()) {
            break;
        }
        input.source.text += probes;
        BuildOutput output = nvrtc.build(input);
        if (!output.succeeded) {
            break; // A private member cannot be probed. Its type stays Opaque.
        }
        info = readDebugInfo(std::move(output.cubin), symbols);
    }
    return info;
}

std::vector<VariableInfo> usersVariables(std::vector<DeclaredVariable> declared, const PtxSummary &summary,
                                         const BuildInput &input)
{
    std::ranges::stable_sort(declared, {}, &DeclaredVariable::line);
    std::vector<VariableInfo> variables;
    for (DeclaredVariable &variable : declared) {
        const bool isUsers = isUsersFile(variable.file, input)
                             || variable.file == std::filesystem::absolute(input.source.path);
        // The compiler has already used the value of a const variable, so setting it would do nothing.
        if (isUsers && summary.variables.contains(variable.info.symbol) && !variable.info.type.isConst) {
            variables.push_back(std::move(variable.info));
        }
    }
    return variables;
}

} // namespace

bool Signatures::describe(const PtxSummary &summary) const
{
    const auto isKnown = [&](const KernelInfo &kernel) { return parameters.contains(kernel.symbol); };
    const auto isThere = [&](const VariableInfo &variable) {
        return summary.variables.contains(variable.symbol);
    };
    return std::ranges::all_of(summary.kernels, isKnown) && std::ranges::all_of(variables, isThere);
}

Signatures readSignatures(const Nvrtc &nvrtc, BuildInput debugInput, std::vector<std::byte> cubin,
                          const PtxSummary &summary)
{
    DebugInfo info = completeDebugInfo(nvrtc, debugInput, std::move(cubin), summary.kernels);
    return {std::move(info.parameters), usersVariables(std::move(info.variables), summary, debugInput)};
}

void reflect(BuildOutput product, PtxSummary summary, const Signatures &signatures, Compilation &compilation)
{
    std::map<std::string, PtxasResources> resources = readResources(product.log);
    for (KernelInfo &kernel : summary.kernels) {
        kernel.parameters = signatures.parameters.at(kernel.symbol);
        const PtxasResources &used = resources[kernel.symbol];
        kernel.registers = used.registers;
        kernel.sharedBytes = used.sharedBytes;
        kernel.localBytes = used.localBytes;
        kernel.spillStoreBytes = used.spillStoreBytes;
        kernel.spillLoadBytes = used.spillLoadBytes;
        kernel.barriers = used.barriers;
        compilation.image.resources.push_back({kernel.symbol,
                                               used.registers,
                                               used.localBytes,
                                               std::max(used.localBytes, used.cumulativeStackBytes),
                                               {used.calleeFrameBytes.begin(), used.calleeFrameBytes.end()}});
    }
    nameKernels(summary.kernels);
    std::ranges::stable_sort(summary.kernels, {}, &KernelInfo::line);

    compilation.kernels = std::move(summary.kernels);
    compilation.variables = signatures.variables;
    compilation.ptxSourceLines = std::move(summary.sourceLines);
    compilation.image.ptx = std::move(product.ptx);
    compilation.image.cubin = std::move(product.cubin);
}

} // namespace warpglass::compile
