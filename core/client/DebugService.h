#pragma once

#include "core/client/TaskQueue.h"
#include "core/model/Compilation.h"
#include "core/model/Job.h"
#include "core/model/debug/DebugView.h"

#include <QFuture>

namespace warpglass::client {

class Worker;

/// A view, and the job's buffers as they are at its moment.
struct DebugStop
{
    DebugView view;
    std::vector<Buffer> buffers;
};

/// Explains and debugs jobs in a worker of its own on this computer, so that neither waits for a run. No call
/// waits, and calls are served in order.
class DebugService
{
public:
    DebugService();

    /// Stops all work and ends the worker.
    ~DebugService();

    /// This too ends any debugging.
    QFuture<Result<Explanation>> explain(Job job, NamedElement element, std::stop_token stop = {});

    /// The job's image is the `-G` build of `files`: a source and then its headers. It takes the place of the
    /// job that was being debugged.
    QFuture<Result<>> start(Job job, std::vector<SourceFile> files, std::stop_token stop = {});

    /// If stopped, it gives the view from where it got to. ErrorCode::WorkerLost ends the debugging.
    QFuture<Result<DebugStop>> perform(DebugCommand command, std::stop_token stop = {});

    /// Ends the worker, and frees what it held.
    void end();

    /// Whether the worker that debugs is still there.
    QFuture<Result<>> checkWorker();

private:
    struct Debuggee;

    Result<DebugStop> ask(const DebugCommand &command, const std::stop_token &stop);

    std::unique_ptr<Worker> m_worker;
    std::unique_ptr<Debuggee> m_debuggee;
    TaskQueue m_queue; ///< Last, so that its thread has ended before the rest goes.
};

} // namespace warpglass::client
