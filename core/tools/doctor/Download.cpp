#include "core/tools/doctor/Download.h"

#include "core/client/Stopping.h"
#include "core/client/remote/LinkError.h"
#include "core/platform/ChildProcess.h"
#include "core/platform/Host.h"

#include <fmt/format.h>

namespace warpglass::tools {

std::string nameOf(Download download)
{
    return download == Download::Nvrtc ? "NVRTC" : "nvcc";
}

std::filesystem::path folderOf(Download download)
{
    const std::string named = platform::environment("WARPGLASS_CUDA");
    if (download == Download::Nvcc) {
        return (named.empty() ? platform::userDataFolder() : std::filesystem::absolute(named)) / "nvcc";
    }
    return named.empty() ? platform::userDataFolder() / "cuda" : std::filesystem::absolute(named);
}

std::string fetchQuestion(Download download)
{
    const bool isNvrtc = download == Download::Nvrtc;
    return fmt::format("Download {} ({} MB, from NVIDIA's packages and under NVIDIA's licence) into {}?",
                       isNvrtc ? "NVRTC and CUDA's headers" : "nvcc, cuBLAS and cuRAND for whole programs",
                       isNvrtc ? 200 : 600, folderOf(download).string());
}

Result<> fetch(Download download, const Progress &progress)
{
    WARPGLASS_TRY(progress.reach("Fetching " + nameOf(download), 0, 1));
    const std::string path = platform::helperPath("fetch-cuda");
    const auto started = platform::ChildProcess::start(
        {path, download == Download::Nvrtc ? "--nvrtc" : "--nvcc", folderOf(download)});
    if (!started) {
        return fail(ErrorCode::NoCompiler, path + " cannot be started.", "Install Warpglass again.");
    }
    platform::ChildProcess &script = **started;
    script.readToEnd(progress.stop);
    if (script.hasSucceeded()) {
        return {};
    }
    if (progress.stop.stop_requested()) {
        return client::failAsStopped();
    }
    return fail(ErrorCode::NoCompiler, "Fetching failed." + client::quotation(script.lastErrors()));
}

} // namespace warpglass::tools
