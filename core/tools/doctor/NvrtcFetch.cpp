#include "core/tools/doctor/NvrtcFetch.h"

#include "core/client/Stopping.h"
#include "core/client/remote/LinkError.h"
#include "core/platform/Host.h"

#include <QProcess>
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
    QProcess script;
    script.setStandardInputFile(QProcess::nullDevice());
    script.start(QString::fromStdString(platform::helperPath("fetch-cuda")),
                 {QString::fromStdString(nvrtcFolder())});
    if (!script.waitForStarted()) {
        return fail(ErrorCode::NoCompiler,
                    fmt::format("{} cannot be started.", script.program().toStdString()),
                    "Install Warpglass again.");
    }
    constexpr int pollMilliseconds = 50;
    while (script.state() == QProcess::Running && !script.waitForFinished(pollMilliseconds)) {
        if (progress.stop.stop_requested()) {
            script.terminate();
            script.waitForFinished();
        }
    }
    if (script.exitStatus() == QProcess::NormalExit && script.exitCode() == 0) {
        return {};
    }
    if (progress.stop.stop_requested()) {
        return client::failAsStopped();
    }
    return fail(ErrorCode::NoCompiler,
                "Fetching failed." + client::quotation(script.readAllStandardError().toStdString()));
}

} // namespace warpglass::tools
