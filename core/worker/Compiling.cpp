#include "core/worker/Compiling.h"

#include "core/base/Containers.h"
#include "core/base/Stopwatch.h"
#include "core/compile/Compiler.h"
#include "core/compile/nvrtc/Nvrtc.h"
#include "core/platform/Host.h"
#include "core/worker/CompileCache.h"
#include "core/worker/Confinement.h"

namespace warpglass::worker {
namespace {

Result<protocol::CompilerList> listCompilers(protocol::ListCompilers /*question*/,
                                             const std::stop_token & /*halt*/)
{
    auto compilers = compile::installedCompilers();
    WARPGLASS_TRY(compilers);
    return protocol::CompilerList{std::move(*compilers)};
}

protocol::NvrtcFacts examine(const compile::Installation &installation)
{
    const Result<compile::Nvrtc> nvrtc = compile::Nvrtc::load(installation);
    return {.version = installation.version,
            .library = installation.library,
            .loadProblem = nvrtc ? "" : nvrtc.error().cause,
            .architectures = nvrtc ? nvrtc->architectures() : std::vector<Version>(),
            .includeFolder = installation.includeFolders.empty() ? "" : installation.includeFolders.front(),
            .missingHeaders = installation.missingHeaders};
}

Result<protocol::CompilerFacts> examineCompilers(protocol::ExamineCompilers /*question*/,
                                                 const std::stop_token & /*halt*/)
{
    const compile::ToolkitSearch survey = compile::searchToolkits();
    return protocol::CompilerFacts{
        .compilers = mapped(survey.installations, examine),
        .lackingBuiltins = {survey.lackingBuiltins.begin(), survey.lackingBuiltins.end()},
        .onlyFolder = platform::environment("WARPGLASS_CUDA")};
}

/// A quick compile is not worth a write to the disk, least of all for each pause in typing.
Result<Compilation> compileCached(compile::Compiler &compiler, const CompileRequest &request)
{
    constexpr double leastMillisecondsToKeep = 100;
    const CompileCache cache(platform::userCacheFolder() / "kernels");
    const std::optional<std::string> key = CompileCache::keyOf(request);
    if (std::optional<Compilation> known = key ? cache.find(*key) : std::nullopt) {
        return std::move(*known);
    }
    const Stopwatch stopwatch;
    Result<Compilation> result = compiler.compile(request);
    // A header may have changed while the compiler read it.
    if (key && result && result->succeeded && stopwatch.elapsed() >= leastMillisecondsToKeep
        && CompileCache::keyOf(request) == key) {
        cache.store(*key, *result);
    }
    return result;
}

} // namespace

void serveCompiling(Server &server)
{
    server.answer<protocol::ListCompilers>(listCompilers);
    server.answer<protocol::ExamineCompilers>(examineCompilers);
    server.answer<CompileRequest>(
        [&server, compiler = std::make_shared<compile::Compiler>()](
            const CompileRequest &request, const std::stop_token &) -> Result<Compilation> {
            // Each request has a thread of its own.
            WARPGLASS_TRY(server.limits().confinesIncludes ? confineCompiling(request) : Result<>());
            platform::keepFreedMemory();
            return server.limits().confinesIncludes ? compiler->compile(request)
                                                    : compileCached(*compiler, request);
        });
}

} // namespace warpglass::worker
