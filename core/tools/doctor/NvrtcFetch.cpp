#include "core/tools/doctor/NvrtcFetch.h"

#include "core/client/Stopping.h"
#include "core/client/remote/LinkError.h"
#include "core/platform/ChildProcess.h"
#include "core/platform/Host.h"

#include <fmt/format.h>

namespace warpglass::tools {

std::filesystem::path nvrtcFolder()
{
    const std::string named = platform::environment("WARPGLASS_CUDA");
    return named.empty() ? platform::userDataFolder() / "cuda" : std::filesystem::absolute(named);
}

std::string fetchQuestion()
{
    return fmt::format("Download NVRTC 12.9 and CUDA's headers (200 MB, from NVIDIA's packages and under "
                       "NVIDIA's licence) into {}?",
                       nvrtcFolder().string());
}

Result<> fetchNvrtc(const Progress &progress)
{
    WARPGLASS_TRY(progress.reach("Fetching NVRTC", 0, 1));
    const std::string path = platform::helperPath("fetch-cuda");
    const auto started = platform::ChildProcess::start({path, nvrtcFolder()});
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
