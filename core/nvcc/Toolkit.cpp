#include "core/nvcc/Toolkit.h"

#include "core/base/Text.h"
#include "core/compile/Text.h"
#include "core/compile/nvrtc/Installation.h"
#include "core/nvcc/StandIns.h"
#include "core/platform/FileWriter.h"
#include "core/platform/Files.h"
#include "core/platform/FolderLock.h"
#include "core/platform/Host.h"
#include "core/platform/Shell.h"
#include "core/platform/program/WatchedProcess.h"
#include "core/program/RunFolder.h"

#include <fmt/format.h>

namespace warpglass::nvcc {
namespace {

namespace fs = std::filesystem;

constexpr Version oldestNvcc{12, 0};

constexpr const char *nvccHint =
    "Install the CUDA toolkit 12 or 13, or fetch nvcc with `warpglass doctor --fetch-nvcc`.";

fs::path mirrorsFolder()
{
    return platform::userCacheFolder() / "toolkits";
}

/// The one on the PATH comes first, since a plain build would take that.
std::vector<fs::path> nvccCandidates()
{
    std::vector<fs::path> candidates;
    if (platform::environment("WARPGLASS_CUDA").empty()) {
        candidates = {platform::findProgram("nvcc"), platform::userDataFolder() / "nvcc/bin/nvcc"};
    }
    for (const fs::path &root : compile::toolkitRoots()) {
        candidates.push_back(root / "bin/nvcc");
        candidates.push_back(root / "nvcc/bin/nvcc"); // Where a fetched one is.
    }
    std::erase_if(candidates, [](const fs::path &file) {
        return !platform::isRegularFile(file) || file.string().starts_with(mirrorsFolder().string());
    });
    return candidates;
}

/// What is called nvcc may be a script that starts the real one, or a link to ccache.
Result<fs::path> realNvccBehind(const fs::path &candidate)
{
    if (fs::path file = fs::canonical(candidate); fs::exists(file.parent_path() / "nvcc.profile")) {
        return file;
    }
    const auto asked = platform::runTool({{candidate, "--dryrun", "-E", "-x", "cu", "-"}});
    WARPGLASS_TRY(asked);
    const fs::path folder = compile::between(asked->log, "#$ _HERE_=", "\n");
    if (folder.empty()) {
        return fail(
            ErrorCode::NoCompiler,
            fmt::format("{} does not answer as nvcc would: {}", candidate.string(), trimmed(asked->log)),
            nvccHint);
    }
    return fs::canonical(folder / "nvcc");
}

/// Distributions keep the real nvcc in a folder of its own, and the libraries beside the script.
fs::path rootOf(const fs::path &nvcc, const fs::path &candidate)
{
    const fs::path own = nvcc.parent_path().parent_path();
    return nvidiaLibrariesIn(own).empty() ? fs::canonical(candidate).parent_path().parent_path() : own;
}

/// Changes with the toolkit, and with each build of Warpglass.
std::string identityOf(const fs::path &nvcc)
{
    std::string identity;
    std::error_code missing;
    for (const fs::path &file :
         {nvcc, platform::helperPath(program::wrapperName), platform::helperPath(program::runtimeLibraryName),
          platform::helperPath(frontSourceName), platform::helperPath(hooksSourceName),
          platform::helperPath(tracerSourceName)}) {
        identity += fmt::format("{} {} {}\n", file.string(), fs::file_size(file, missing),
                                fs::last_write_time(file, missing).time_since_epoch().count());
    }
    return digestOf(identity);
}

Result<Version> versionOf(const fs::path &nvcc)
{
    const auto asked = platform::runTool({{nvcc, "--version"}});
    WARPGLASS_TRY(asked);
    const std::string_view release = compile::between(asked->log, "release ", ",");
    const Version version{compile::leadingNumber(release).value_or(0),
                          compile::leadingNumber(release.substr(release.find('.') + 1)).value_or(0)};
    if (version < oldestNvcc) {
        return fail(ErrorCode::NoCompiler, fmt::format("{} is not of CUDA 12 or later.", nvcc.string()),
                    nvccHint);
    }
    return version;
}

/// CMake remembers its compiler's path, and calls it outside Warpglass too.
Result<> writeWrapperScript(const fs::path &file, const fs::path &nvcc)
{
    const std::string commands = fmt::format(
        "[ -z \"${}\" ] && exec {} \"$@\"\nexec {} \"$@\"\n", program::RunFolder::variable,
        platform::shellQuoted(nvcc), platform::shellQuoted(platform::helperPath(program::wrapperName)));
    WARPGLASS_TRY(platform::writeFile(file, platform::shellScript(commands)));
    std::error_code ignored;
    fs::permissions(file, fs::perms::owner_exec, fs::perm_options::add, ignored);
    return {};
}

/// It throws what std::filesystem throws.
Result<protocol::ToolkitSetup> makeMirror(const fs::path &nvcc, const fs::path &root, const fs::path &mirror)
{
    const auto version = versionOf(nvcc);
    WARPGLASS_TRY(version);
    protocol::ToolkitSetup toolkit{*version, nvcc, root, mirror, mirror / "stand-ins"};
    fs::remove_all(mirror);
    for (const fs::path &folder : {mirror / "bin", linkFolderOf(toolkit), fs::path(toolkit.standIns)}) {
        fs::create_directories(folder);
    }
    for (const char *name : {"include", "lib", "lib64", "targets", "nvvm", "extras"}) {
        if (fs::exists(root / name)) {
            fs::create_symlink(root / name, mirror / name);
        }
    }
    WARPGLASS_TRY(writeWrapperScript(mirror / "bin/nvcc", nvcc));
    const std::vector<fs::path> libraries = nvidiaLibrariesIn(root);
    for (const fs::path &library : libraries) {
        const fs::path linkName = library.stem();
        fs::create_symlink(library, linkFolderOf(toolkit) / linkName);
        toolkit.cudart = linkName == "libcudart.so" ? library.string() : toolkit.cudart;
        toolkit.curand = linkName == "libcurand.so" ? library.string() : toolkit.curand;
    }
    if (toolkit.cudart.empty()) {
        return fail(ErrorCode::NoCompiler, fmt::format("The toolkit in {} has no libcudart.", root.string()),
                    nvccHint);
    }
    WARPGLASS_TRY(buildStandIns(toolkit, libraries));
    return toolkit;
}

Result<protocol::ToolkitSetup> prepare(const fs::path &candidate)
try {
    const auto nvcc = realNvccBehind(candidate);
    WARPGLASS_TRY(nvcc);
    const fs::path mirror = mirrorsFolder() / identityOf(*nvcc);
    const fs::path setupFile = mirror / "setup";
    const platform::FolderLock lock(mirrorsFolder());
    if (auto known = program::load<protocol::ToolkitSetup>(setupFile)) {
        return known;
    }
    auto toolkit = makeMirror(*nvcc, rootOf(*nvcc, candidate), mirror);
    WARPGLASS_TRY(toolkit);
    WARPGLASS_TRY(program::saveMessage(setupFile, *toolkit));
    return toolkit;
} catch (const fs::filesystem_error &error) {
    return fail(ErrorCode::Unsupported,
                fmt::format("Could not make {}: {}.", error.path1().string(), error.code().message()),
                "XDG_CACHE_HOME names another place.");
}

} // namespace

Result<protocol::ToolkitSetup> prepareToolkit()
{
    std::optional<Error> firstError;
    for (const fs::path &candidate : nvccCandidates()) {
        auto toolkit = prepare(candidate);
        if (toolkit) {
            return toolkit;
        }
        firstError = firstError.value_or(toolkit.error());
    }
    return fail(firstError.value_or(
        Error{ErrorCode::NoCompiler, "Whole programs need nvcc, which was not found.", nvccHint}));
}

fs::path linkFolderOf(const protocol::ToolkitSetup &toolkit)
{
    return fs::path(toolkit.mirror) / "link";
}

} // namespace warpglass::nvcc
