#include "core/client/CompileService.h"

namespace warpglass::client {
namespace {

/// NVRTC cannot be interrupted. A stale compile may go on for this long, because it may be making the
/// precompiled header that the next one needs. After that its worker is replaced.
constexpr std::chrono::seconds staleCompileLimit(5);

} // namespace

template <class Expected>
Result<Expected> CompileService::ask(const protocol::Request &request, const std::stop_token &stop)
{
    if (m_worker && !m_worker->dropPendingReply(stop, m_lastAsked + staleCompileLimit)) {
        if (stop.stop_requested()) {
            return failAsStopped();
        }
        m_worker.reset();
    }
    m_lastAsked = Clock::now();
    const auto attempt = [&](Worker &worker) { return worker.ask<Expected>(request, stop); };
    return withWorker(m_worker, m_options, stop, attempt);
}

Result<std::vector<CompilerInfo>> CompileService::compilers(const std::stop_token &stop)
{
    auto list = ask<protocol::CompilerList>(protocol::ListCompilers{}, stop);
    WARPGLASS_TRY(list);
    return std::move(list->compilers);
}

Result<std::shared_ptr<const Compilation>> CompileService::compile(const CompileRequest &request,
                                                                   const std::stop_token &stop)
{
    auto compilation = ask<Compilation>(request, stop);
    WARPGLASS_TRY(compilation);
    return std::make_shared<const Compilation>(std::move(*compilation));
}

} // namespace warpglass::client
