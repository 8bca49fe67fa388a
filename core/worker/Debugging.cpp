#include "core/worker/Debugging.h"

#include "core/compile/reflect/SourceSymbols.h"
#include "core/debug/Debugger.h"
#include "core/debug/Explain.h"
#include "core/worker/StagedJob.h"

namespace warpglass::worker {
namespace {

class Debuggee
{
public:
    Result<> start(const protocol::StartDebugging &order, const std::vector<HostBuffer> &buffers)
    {
        m_debugger.reset();
        Result<debug::PreparedJob> preparedJob = m_job.emplace(order.job, buffers).prepare();
        WARPGLASS_TRY(preparedJob);
        auto debugger = debug::Debugger::open(std::move(*preparedJob),
                                              compile::readSourceSymbols(order.job.image.ptx, order.files));
        WARPGLASS_TRY(debugger);
        m_debugger = std::move(*debugger);
        return {};
    }

    Result<DebugView> perform(const DebugCommand &command, const std::stop_token &halt)
    {
        if (!m_debugger) {
            return fail(ErrorCode::BadArgument, "Nothing is being debugged.");
        }
        Result<DebugView> view = m_debugger->perform(command, halt);
        WARPGLASS_TRY(m_job->publish());
        return view;
    }

private:
    std::optional<StagedJob> m_job;
    std::unique_ptr<debug::Debugger> m_debugger;
};

} // namespace

void serveDebugging(Server &server)
{
    server.takeJob<protocol::Explain>([&server](const protocol::Explain &order,
                                                const std::vector<HostBuffer> &buffers,
                                                const std::stop_token &halt) -> Result<> {
        StagedJob job(order.job, buffers);
        Result<Explanation> explanation = job.prepare().and_then([&](debug::PreparedJob preparedJob) {
            return debug::explain(std::move(preparedJob), order.element, halt);
        });
        WARPGLASS_TRY(explanation);
        server.reply(std::move(*explanation));
        return {};
    });
    const auto debuggee = std::make_shared<Debuggee>();
    server.takeJob<protocol::StartDebugging>([&server, debuggee](const protocol::StartDebugging &order,
                                                                 const std::vector<HostBuffer> &buffers,
                                                                 const std::stop_token &) -> Result<> {
        WARPGLASS_TRY(debuggee->start(order, buffers));
        server.reply(protocol::Started{});
        return {};
    });
    server.answer<DebugCommand>([debuggee](const DebugCommand &command, const std::stop_token &halt) {
        return debuggee->perform(command, halt);
    });
}

} // namespace warpglass::worker
