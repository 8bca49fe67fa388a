#include "core/client/DebugService.h"

#include "core/client/JobTransfer.h"

namespace warpglass::client {
namespace {

tl::unexpected<Error> failAsLost()
{
    return fail(ErrorCode::WorkerLost, "The debugger's worker has ended.");
}

Job onSimulator(Job job)
{
    job.device = DeviceId::simulator();
    return job;
}

} // namespace

struct DebugService::Debuggee
{
    /// A Buffer's bytes never change, so what the worker has changed is copied.
    Result<Buffer> bufferAt(std::size_t index, const BufferState &state)
    {
        Buffer buffer = job.buffers.at(index).input;
        auto &[revision, copy] = copies[state.place];
        if (!copy || revision != state.revision) {
            buffer.memory = transfer.results().at(state.place);
            Result<BufferBuilder> builder = BufferBuilder::copyOf(buffer);
            WARPGLASS_TRY(builder);
            copy = std::move(*builder).finish().memory;
            revision = state.revision;
        }
        buffer.memory = copy;
        buffer.written = state.written ? std::make_shared<const WrittenBytes>(*state.written) : nullptr;
        return buffer;
    }

    Job job;
    JobTransfer transfer{job};
    std::map<std::uint32_t, std::pair<std::uint64_t, std::shared_ptr<const platform::SharedMemory>>> copies;
};

DebugService::DebugService() = default;
DebugService::~DebugService() = default;

QFuture<Result<Explanation>> DebugService::explain(Job job, NamedElement element, std::stop_token stop)
{
    const auto work = [this, job = onSimulator(std::move(job)),
                       element = std::move(element)](const std::stop_token &either) {
        m_debuggee.reset();
        return withWorker(m_worker, {}, either, [&](Worker &worker) {
            return JobTransfer(job).send<Explanation>(worker, protocol::Explain{.element = element}, either);
        });
    };
    return m_queue.submit(std::move(stop), work);
}

QFuture<Result<>> DebugService::start(Job job, std::vector<SourceFile> files, std::stop_token stop)
{
    const auto work = [this, job = onSimulator(std::move(job)),
                       files = std::move(files)](const std::stop_token &either) -> Result<> {
        m_debuggee.reset();
        std::unique_ptr<Debuggee> debuggee;
        WARPGLASS_TRY(withWorker(m_worker, {}, either, [&](Worker &worker) {
            debuggee = std::make_unique<Debuggee>(job);
            return debuggee->transfer.send<protocol::Started>(
                worker, protocol::StartDebugging{.files = files}, either);
        }));
        m_debuggee = std::move(debuggee);
        return {};
    };
    return m_queue.submit(std::move(stop), work);
}

QFuture<Result<DebugStop>> DebugService::perform(DebugCommand command, std::stop_token stop)
{
    return m_queue.submit(std::move(stop), std::bind_front(&DebugService::ask, this, std::move(command)));
}

Result<DebugStop> DebugService::ask(const DebugCommand &command, const std::stop_token &stop)
{
    if (!m_debuggee || !m_worker->isConnected()) {
        return failAsLost();
    }
    Result<DebugView> view = m_worker->askUntilHalted<DebugView>(command, stop);
    WARPGLASS_TRY(view);
    DebugStop answer{std::move(*view)};
    for (const BufferState &state : answer.view.buffers) {
        Result<Buffer> buffer = m_debuggee->bufferAt(answer.buffers.size(), state);
        WARPGLASS_TRY(buffer);
        answer.buffers.push_back(std::move(*buffer));
    }
    return answer;
}

void DebugService::end()
{
    m_queue.add([this](const std::stop_token &) {
        m_worker.reset();
        m_debuggee.reset();
    });
}

QFuture<Result<>> DebugService::checkWorker()
{
    return m_queue.submit({}, [this](const std::stop_token &) {
        return m_debuggee && m_worker->isConnected() && !m_worker->hasEnded() ? Result<>() : failAsLost();
    });
}

} // namespace warpglass::client
