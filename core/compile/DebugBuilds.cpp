#include "core/compile/DebugBuilds.h"

#include "core/compile/nvrtc/Log.h"
#include "core/compile/reflect/DebugInfo.h"
#include "core/compile/reflect/SharedProbe.h"

namespace warpglass::compile {

DebugBuilds::DebugBuilds(const Nvrtc &nvrtc, const BuildInput &input, bool needsSignatures, bool needsImage)
    : m_sourceName(input.source.path)
{
    const auto start = [&nvrtc](BuildInput what, bool atOnce) {
        return std::async(atOnce ? std::launch::async : std::launch::deferred,
                          [&nvrtc, what = std::move(what)] { return nvrtc.build(what); });
    };
    BuildInput probed = input;
    if (needsImage) {
        probed.source.text = withSharedProbes(input.source.text);
        for (SourceFile &header : probed.headers) {
            if (isUsersFile(header.path, input)) {
                header.text = withSharedProbes(header.text);
            }
        }
    }
    const bool areOne = probed.source == input.source && probed.headers == input.headers;
    m_plain = start(input, needsSignatures || (needsImage && areOne));
    m_probed = areOne ? m_plain : start(std::move(probed), true).share();
}

void DebugBuilds::addImageTo(Compilation &compilation) const
{
    const BuildOutput &build = m_probed.get().succeeded ? m_probed.get() : m_plain.get();
    if (!build.succeeded) {
        return;
    }
    compilation.debugImage = {
        .ptx = build.ptx, .sourceName = m_sourceName, .variables = readFunctionVariables(build.cubin)};
    // It stands in for the optimised code, which alone decides how many blocks fit and whether the stack
    // does.
    compilation.debugImage->stackBytes = compilation.image.stackBytes;
    for (const KernelResources &kernel : compilation.image.resources) {
        compilation.debugImage->resources.push_back({.symbol = kernel.symbol, .registers = kernel.registers});
    }
    for (const FunctionVariables &function : compilation.debugImage->variables) {
        if (!function.shared.empty()) {
            compilation.image.variables.push_back({.symbol = function.symbol, .shared = function.shared});
        }
    }
}

} // namespace warpglass::compile
