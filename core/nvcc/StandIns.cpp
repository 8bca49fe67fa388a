#include "core/nvcc/StandIns.h"

#include "core/base/Containers.h"
#include "core/compile/Text.h"
#include "core/compile/nvrtc/Installation.h"
#include "core/platform/FileWriter.h"
#include "core/platform/Files.h"
#include "core/platform/Host.h"
#include "core/platform/program/LibrarySymbols.h"
#include "core/platform/program/WatchedProcess.h"
#include "core/program/RunFolder.h"

#include <fmt/format.h>

#include <future>
#include <ranges>
#include <set>

namespace warpglass::nvcc {
namespace {

namespace fs = std::filesystem;

bool needsGpu(const fs::path &library)
{
    const std::string name = library.filename();
    const std::string version = library.extension();
    return compile::startsWithAny(name, {"libcudart.", "libcublas", "libcurand.", "libcufft.", "libcusparse.",
                                         "libcusolver.", "libcudnn.", "libnccl."})
           && library.stem().extension() == ".so" && parseNumber<int>(version.substr(1));
}

/// They are weak, so that the front's functions take their place.
std::string refusalsSource(std::span<const fs::path> libraries)
{
    const std::set<std::string> simulated =
        platform::exportedFunctions(platform::helperPath(program::runtimeLibraryName));
    std::set<std::string> lacking;
    for (const fs::path &library : libraries) {
        std::ranges::set_difference(platform::exportedFunctions(library), simulated,
                                    std::inserter(lacking, lacking.end()));
    }
    std::string source = "void warpglassRefuse(const char *function);\n";
    for (const std::string &name : lacking) {
        if (compile::startsWithAny(name, {"cu", "__cu", "nccl"})) {
            source += platform::forwardingFunctionSource(name, "warpglassRefuse");
        }
    }
    return source;
}

/// The loader wants each library to define the version that is named after it.
std::string versionScript(std::span<const fs::path> libraries)
{
    return sumOf<std::string>(libraries,
                              [](const fs::path &file) { return file.filename().string() + " {};\n"; });
}

Result<> buildLibrary(const protocol::ToolkitSetup &toolkit, const std::string &name,
                      std::vector<std::string> inputs)
{
    inputs.insert(inputs.begin(),
                  {toolkit.nvcc, "-shared", "-nodlink", "-cudart=none", "-cudadevrt=none",
                   "-Wno-deprecated-gpu-targets", "-Xcompiler=-fPIC,-fno-builtin", "-o", name, "-ldl"});
    const auto built = platform::runTool({.words = std::move(inputs), .folder = toolkit.standIns});
    WARPGLASS_TRY(built);
    if (!built->exitCode.isSuccess()) {
        return fail(
            ErrorCode::NoCompiler,
            fmt::format("{} cannot build host code: {}", toolkit.nvcc, trimmed(built->log)),
            "It needs a C++ compiler that it supports, such as the package g++. NVCC_CCBIN names another.");
    }
    return {};
}

} // namespace

std::vector<fs::path> nvidiaLibrariesIn(const fs::path &root)
{
    std::map<fs::path, fs::path> byLinkName;
    for (const fs::path &folder : compile::libraryFolders(root)) {
        for (const fs::path &file : platform::pathsIn(folder)) {
            if (needsGpu(file)) {
                byLinkName.emplace(file.stem(), file);
            }
        }
    }
    const auto files = std::views::values(byLinkName);
    return {files.begin(), files.end()};
}

Result<> buildStandIns(const protocol::ToolkitSetup &toolkit, std::span<const fs::path> libraries)
{
    constexpr const char *standInName = "libwarpglass-stand-in.so";
    const fs::path folder = toolkit.standIns;
    WARPGLASS_TRY(platform::writeFile(folder / "refusals.c", refusalsSource(libraries)));
    WARPGLASS_TRY(platform::writeFile(folder / "versions", versionScript(libraries)));
    // Through links, since nvcc takes a comma or a quote in a path for its own.
    for (const char *helper : {frontSourceName, hooksSourceName, tracerSourceName}) {
        fs::create_symlink(platform::helperPath(helper), folder / helper);
    }
    fs::create_symlink(platform::helperPath(program::runtimeLibraryName),
                       folder / program::runtimeLibraryName);
    auto tracer = std::async(std::launch::async, [&toolkit] {
        return buildLibrary(toolkit, program::tracerLibraryName, {tracerSourceName});
    });
    WARPGLASS_TRY(buildLibrary(toolkit, standInName,
                               {"refusals.c", frontSourceName, hooksSourceName, "-L.", "-lwarpglass-runtime",
                                "-Xlinker=--version-script=versions"}));
    WARPGLASS_TRY(tracer.get());
    for (const fs::path &library : libraries) {
        fs::create_symlink(standInName, folder / library.filename());
    }
    return {};
}

} // namespace warpglass::nvcc
