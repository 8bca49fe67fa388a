#include "core/compile/nvrtc/Options.h"

#include "core/base/Containers.h"
#include "core/base/Text.h"
#include "core/base/Wording.h"

#include <fmt/format.h>

namespace warpglass::compile {
namespace {

constexpr Version firstWithCache{12, 9};
constexpr Version firstWithFeatureMacros{12, 9};

int versionNumber(const Toolchain &toolchain)
{
    const Version version = toolchain.nvrtc.installation().version;
    return (version.major * 1000) + (version.minor * 10);
}

/// The user's macros, after two that programs test and that nvcc has from the host compiler and <cuda.h>.
std::vector<std::string> definesOf(const CompileRequest &request, const Toolchain &toolchain)
{
    std::vector<std::string> defines{"__linux__=1", fmt::format("CUDA_VERSION={}", versionNumber(toolchain))};
    appendTo(defines, request.options.defines);
    return defines;
}

std::vector<std::string> featureMacros(const Toolchain &toolchain)
{
    const auto [major, minor] = toolchain.fit.architecture;
    const bool hasNumberedMacros = toolchain.nvrtc.installation().version >= firstWithFeatureMacros;
    std::vector<std::string> macros;
    if (toolchain.features == FeatureSet::Specific) {
        macros.push_back(fmt::format("__CUDA_ARCH_FEAT_SM{}{}_ALL=1", major, minor));
    }
    if (toolchain.features == FeatureSet::Specific && hasNumberedMacros) {
        macros.push_back(fmt::format("__CUDA_ARCH_SPECIFIC__={}{}0", major, minor));
    }
    if (toolchain.features != FeatureSet::Baseline && hasNumberedMacros) {
        macros.push_back(fmt::format("__CUDA_ARCH_FAMILY_SPECIFIC__={}{}0", major, minor));
    }
    return macros;
}

int cplusplusOf(LanguageStandard standard)
{
    switch (standard) {
    case LanguageStandard::Cpp11:
        return 201103;
    case LanguageStandard::Cpp14:
        return 201402;
    case LanguageStandard::Cpp17:
        return 201703;
    case LanguageStandard::Cpp20:
        break;
    }
    return 202002;
}

} // namespace

Result<> checkRequest(const CompileRequest &request)
{
    if (request.source.text.size() > maxSourceBytes) {
        return fail(ErrorCode::BadFile,
                    fmt::format("The source is {}, which is over the limit of {}.",
                                bytesText(request.source.text.size()), bytesText(maxSourceBytes)));
    }
    if (request.source.path.empty()) {
        return fail(ErrorCode::BadArgument, "The source has no name.", "Give it one, such as kernel.cu.");
    }
    WARPGLASS_TRY(request.options.check());
    for (const std::string &name : request.kernelNames) {
        if (name.find_first_of("\n\r;") != std::string::npos) {
            return fail(ErrorCode::BadArgument,
                        fmt::format("{} is not the name of a kernel.", quotedText(name)));
        }
    }
    return {};
}

std::vector<std::string> commonOptions(const CompileRequest &request, const Toolchain &toolchain)
{
    const CompileOptions &wanted = request.options;
    std::vector<std::string> options{"-arch=" + toText(toolchain.architecture()),
                                     fmt::format("-std=c++{}", static_cast<int>(wanted.standard)),
                                     "-device-int128"};
    // C++17 dropped the keyword, which never meant anything. nvcc still takes it.
    options.emplace_back("-Dregister=");
    // "subscript out of range", which is only a remark since CUDA 13.
    options.emplace_back("--diag-warn=175");
    // Where there is a driver, NVRTC's cache would start it, and a hit would lose what ptxas reports.
    if (toolchain.nvrtc.installation().version >= firstWithCache) {
        options.emplace_back("--no-cache");
    }
    if (wanted.fastMath) {
        options.emplace_back("-use_fast_math");
    }
    // The -G build that checks a kernel must see the same source as the build that it stands in for.
    if (!wanted.debug) {
        options.emplace_back("-U__CUDACC_DEBUG__");
    }
    for (const std::string &define : definesOf(request, toolchain)) {
        options.push_back("-D" + define);
    }
    for (const auto &folder : toolchain.nvrtc.installation().includeFolders) {
        options.push_back("-I" + folder.string());
    }
    options.push_back("-I" + std::filesystem::absolute(request.source.path).parent_path().string());
    for (const std::string &folder : wanted.includePaths) {
        if (!folder.empty()) {
            options.push_back("-I" + folder);
        }
    }
    return options;
}

BuildInput forProduct(BuildInput input, const CompileOptions &options)
{
    input.options.insert(input.options.end(), {options.debug ? "-G" : "-lineinfo", "--ptxas-options=-v"});
    if (options.maxRegisters) {
        input.options.push_back(fmt::format("-maxrregcount={}", *options.maxRegisters));
    }
    return input;
}

bool testsFeatures(const SourceFile &file)
{
    return contains(file.text, "__CUDA_ARCH_FEAT_") || contains(file.text, "_SPECIFIC__");
}

std::vector<std::string> predefinedMacros(const CompileRequest &request, const Toolchain &toolchain)
{
    const Version architecture = toolchain.fit.architecture;
    const Version compiler = toolchain.nvrtc.installation().version;
    std::vector<std::string> macros{
        "__CUDACC__=1",
        "__CUDACC_RTC__=1",
        "__LP64__=1",
        fmt::format("__cplusplus={}", cplusplusOf(request.options.standard)),
        fmt::format("__CUDA_ARCH__={}{}0", architecture.major, architecture.minor),
        fmt::format("__CUDACC_VER_MAJOR__={}", compiler.major),
        fmt::format("__CUDACC_VER_MINOR__={}", compiler.minor),
        fmt::format("CUDART_VERSION={}", versionNumber(toolchain))};
    appendTo(macros, featureMacros(toolchain));
    appendTo(macros, definesOf(request, toolchain));
    return macros;
}

} // namespace warpglass::compile
