#include "core/worker/Confinement.h"

#include "core/compile/nvrtc/Toolchains.h"
#include "core/platform/Confinement.h"

namespace warpglass::worker {

Result<> confineCompiling(const CompileRequest &request)
{
    if (!platform::canConfineReading()) {
        return {};
    }
    // This loads NVRTC, while the system's libraries can still be read.
    const auto toolchain = compile::chooseToolchain(request.target);
    WARPGLASS_TRY(toolchain);
    const compile::Installation &installation = toolchain->nvrtc.installation();
    std::vector<std::filesystem::path> folders = installation.includeFolders;
    folders.push_back(installation.library.parent_path());
    folders.push_back(std::filesystem::absolute(request.source.path).parent_path());
    folders.insert(folders.end(), request.options.includePaths.begin(), request.options.includePaths.end());
    return platform::confineReading(folders).map_error([](const Error &error) {
        return Error{ErrorCode::NoCompiler, "The compiler cannot be confined to its folders. " + error.cause};
    });
}

} // namespace warpglass::worker
