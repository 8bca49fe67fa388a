#include "core/compile/OmittedKernels.h"

#include <fmt/format.h>

namespace warpglass::compile {
namespace {

void bisect(std::span<const std::string> suspects, const Names &all, const TrialBuild &build,
            OmittedKernels &omissions)
{
    Names others = all;
    for (const std::string &suspect : suspects) {
        others.erase(suspect);
    }
    std::optional<std::string> error = build(others);
    if (!error) {
        return;
    }
    if (suspects.size() == 1) {
        omissions[suspects.front()] = std::move(*error);
        return;
    }
    bisect(suspects.first(suspects.size() / 2), all, build, omissions);
    bisect(suspects.subspan(suspects.size() / 2), all, build, omissions);
}

/// "tiled" for "gemm::tiled<float>".
std::string_view bareNameOf(const KernelInfo &kernel)
{
    const std::string_view name = std::string_view(kernel.name).substr(0, kernel.name.find_first_of("<("));
    return name.substr(name.rfind(':') + 1);
}

} // namespace

OmittedKernels findOmissions(const std::vector<std::string> &kernels, const TrialBuild &build)
{
    const Names all(kernels.begin(), kernels.end());
    OmittedKernels omissions;
    if (kernels.size() > 1 && !build(all)) {
        bisect(std::span(kernels).first(kernels.size() / 2), all, build, omissions);
        bisect(std::span(kernels).subspan(kernels.size() / 2), all, build, omissions);
    }
    return omissions.size() < kernels.size() ? omissions : OmittedKernels();
}

void markOmitted(const OmittedKernels &omissions, ErrorCode code, Compilation &compilation)
{
    for (KernelInfo &kernel : compilation.kernels) {
        const auto omission = omissions.find(bareNameOf(kernel));
        if (omission == omissions.end()) {
            continue;
        }
        const std::string text = fmt::format("{} cannot be run: {}", kernel.name, omission->second);
        kernel.whyOmitted = {code, fmt::format("The kernel {}.", text),
                             "The other kernels of the file can be run."};
        compilation.diagnostics.push_back({.severity = Severity::Warning,
                                           .file = kernel.line != 0 ? compilation.image.sourceName : "",
                                           .line = kernel.line,
                                           .message = text});
    }
}

} // namespace warpglass::compile
