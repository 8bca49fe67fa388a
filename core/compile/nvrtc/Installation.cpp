#include "core/compile/nvrtc/Installation.h"

#include "core/base/Containers.h"
#include "core/compile/Text.h"
#include "core/platform/FileReader.h"
#include "core/platform/Files.h"
#include "core/platform/Host.h"
#include "core/platform/NvidiaFiles.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <set>

namespace warpglass::compile {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;
using platform::environment;
using platform::pathExists;

constexpr int oldestMajorVersion = 12;

/// What a folder holds under names that start with `prefix`, in order. Nothing if it cannot be read.
Paths entriesOf(const fs::path &folder, std::string_view prefix = {})
{
    Paths entries = filtered(platform::pathsIn(folder), [prefix](const fs::path &entry) {
        return entry.filename().string().starts_with(prefix);
    });
    std::ranges::sort(entries);
    return entries;
}

/// The folder above the one where the PATH finds `program`. A cluster's `module load` shows only there.
fs::path prefixOf(const char *program)
{
    return platform::findProgram(program).parent_path().parent_path();
}

/// The active environment, and then those that conda has noted: a window that is started from a menu has no
/// active one.
Paths condaRoots()
{
    Paths roots{environment("CONDA_PREFIX")};
    std::ifstream noted(environment("HOME") + "/.conda/environments.txt");
    for (std::string line; std::getline(noted, line);) {
        roots.emplace_back(line);
    }
    return roots;
}

/// CUDA 13's wheels share nvidia/cu13. Those of CUDA 12 each have a folder of their own.
Paths pipRoots()
{
    // Our own wheel is installed as warpglass/native, beside NVIDIA's.
    Paths roots = entriesOf(platform::installationFolder().parent_path().parent_path() / "nvidia", "cu1");
    for (const fs::path &prefix :
         Paths{environment("VIRTUAL_ENV"), environment("CONDA_PREFIX"), prefixOf("python3"),
               environment("HOME") + "/.local", platform::localPrefix}) {
        for (const fs::path &python : prefix.empty() ? Paths() : entriesOf(prefix / "lib", "python3")) {
            for (const char *packages : {"site-packages/nvidia", "dist-packages/nvidia"}) {
                appendTo(roots, entriesOf(python / packages, "cu1"));
                appendTo(roots, entriesOf(python / packages, "cuda_nvrtc"));
            }
        }
    }
    return roots;
}

Paths includeFolders(const fs::path &root)
{
    Paths folders;
    if (root.filename() == "cuda_nvrtc") {
        for (const char *wheel : {"cuda_runtime", "cuda_nvcc", "cuda_cccl", "curand"}) {
            folders.push_back(root.parent_path() / wheel / "include");
        }
    }
    // Conda keeps the headers under targets/ alone, and CUDA 13 moved libcu++ and CUB into cccl/.
    Paths bases{root};
    appendTo(bases, entriesOf(root / "targets"));
    const auto base = std::ranges::find_if(
        bases, [](const fs::path &each) { return pathExists(each / "include/cuda_fp16.h"); });
    if (base != bases.end()) {
        folders = {*base / "include", *base / "include/cccl"};
    }
    std::erase_if(folders, std::not_fn(pathExists));
    return folders;
}

/// One header stands for each of the packages that kernels draw on.
std::vector<std::string> missingHeaders(const Paths &folders)
{
    std::vector<std::string> missing;
    for (const char *header : {"cuda_fp16.h", "crt/mma.h", "cuda/std/type_traits", "curand_kernel.h"}) {
        if (std::ranges::none_of(folders,
                                 [header](const fs::path &folder) { return pathExists(folder / header); })) {
            missing.emplace_back(header);
        }
    }
    return missing;
}

/// The version at the end of a name such as libnvrtc-builtins.so.12.9. Its minor is -1 if it has none.
Version versionOf(const fs::path &library)
{
    const std::string name = library.filename().string();
    const std::string numbers = name.substr(name.find(".so.") + 4);
    const std::size_t dot = numbers.find('.');
    return {leadingNumber(numbers).value_or(0),
            dot == std::string::npos ? -1 : leadingNumber(numbers.substr(dot + 1)).value_or(0)};
}

/// Only the builtins library is sure to be named after the full version.
void searchFolder(const fs::path &root, const fs::path &folder, ToolkitSearch &search)
{
    const Paths libraries = entriesOf(folder, "libnvrtc");
    for (const fs::path &library : libraries) {
        if (!library.filename().string().starts_with("libnvrtc.so.")) {
            continue;
        }
        const Version named = versionOf(library);
        if (named.major < oldestMajorVersion || named.minor >= 0) {
            continue;
        }
        const auto builtins = std::find_if(libraries.rbegin(), libraries.rend(), [&](const fs::path &each) {
            return each.filename().string().starts_with(fmt::format("libnvrtc-builtins.so.{}.", named.major))
                   && pathExists(each);
        });
        if (builtins == libraries.rend()) {
            search.lackingBuiltins.push_back(library);
        } else if (pathExists(library)) {
            const Paths folders = includeFolders(root);
            search.installations.push_back(
                {versionOf(*builtins), root, library, *builtins, folders, missingHeaders(folders)});
        }
    }
}

} // namespace

Paths toolkitRoots()
{
    if (const std::string only = environment("WARPGLASS_CUDA"); !only.empty()) {
        return {fs::absolute(only)};
    }
    Paths roots{platform::installationFolder() / "cuda",
                platform::userDataFolder() / "cuda",
                WARPGLASS_CUDA_ROOT,
                environment("CUDA_HOME"),
                environment("CUDA_PATH"),
                prefixOf("nvcc")};
    appendTo(roots, entriesOf(platform::localPrefix, "cuda"));
    std::ranges::copy(platform::packagedToolkitRoots, std::back_inserter(roots));
    appendTo(roots, condaRoots());
    appendTo(roots, pipRoots());
    std::set<fs::path> seen{fs::path()};
    std::erase_if(roots, [&seen](const fs::path &root) { return !seen.insert(root).second; });
    return roots;
}

Paths libraryFolders(const fs::path &root)
{
    // The last two are where Debian and Ubuntu keep their own packages of the toolkit.
    return {root / "lib64", root / "lib", root / "lib/x86_64-linux-gnu", root / "lib/aarch64-linux-gnu"};
}

ToolkitSearch searchToolkits()
{
    ToolkitSearch search;
    for (const fs::path &root : toolkitRoots()) {
        for (const fs::path &folder : libraryFolders(root)) {
            searchFolder(root, folder, search);
        }
    }
    // PyTorch brings an NVRTC with few headers, which must not displace a whole toolkit.
    std::ranges::stable_sort(search.installations, std::greater(), [](const Installation &each) {
        return std::pair(each.missingHeaders.empty(), each.version);
    });
    // Of two with one version the first is kept, since a process cannot hold both of their builtins.
    std::set<Version> seen;
    std::erase_if(search.installations,
                  [&seen](const Installation &each) { return !seen.insert(each.version).second; });
    return search;
}

Result<std::vector<Installation>> findInstallations()
{
    ToolkitSearch search = searchToolkits();
    if (!search.installations.empty()) {
        return std::move(search.installations);
    }
    if (!search.lackingBuiltins.empty()) {
        return fail(
            ErrorCode::NoCompiler,
            fmt::format("{} has no libnvrtc-builtins beside it.", search.lackingBuiltins.front().string()),
            installHint());
    }
    const std::string only = environment("WARPGLASS_CUDA");
    const std::string where = only.empty() ? "" : fmt::format(" in {}, which WARPGLASS_CUDA names", only);
    return fail(ErrorCode::NoCompiler,
                fmt::format("NVRTC, CUDA's run-time compiler, was not found{}.", where), installHint());
}

std::string readDeviceRuntime(const Installation &installation)
{
    constexpr std::uint64_t maxBytes = 64 << 20;
    return platform::readFile(installation.library.parent_path() / "libcudadevrt.a", maxBytes).value_or("");
}

std::string installHint()
{
    return "Install the CUDA toolkit 12 or 13, or run `warpglass doctor`, which offers to fetch NVRTC. "
           "WARPGLASS_CUDA names a toolkit in an unusual place.";
}

} // namespace warpglass::compile
