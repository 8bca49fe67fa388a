#pragma once

#include "core/experiment/Runner.h"

namespace warpglass::cli {

/// Waits for work, and turns Ctrl-C into a request to stop it, so that a stopped run still gets its report.
/// A second Ctrl-C ends the program. On a terminal, long work shows its progress.
class Waiter
{
public:
    enum class Status { Shown, Hidden };

    /// A program that writes to the terminal itself needs the status hidden.
    explicit Waiter(Status status = Status::Shown);
    Waiter(const Waiter &) = delete;
    Waiter &operator=(const Waiter &) = delete;
    ~Waiter();

    /// Stopped already if Ctrl-C came between two waits.
    std::stop_token token();

    template <class T>
    T resultOf(const QFuture<T> &future)
    {
        waitFor(QFuture<void>(future));
        return future.result();
    }

    /// Calls `work` with a Progress on another thread, and gives what it returns.
    template <class Work>
    auto perform(const Work &work)
    {
        using Outcome = std::invoke_result_t<Work, const Progress &>;
        QThreadPool pool;
        return resultOf(experiment::runInBackground<Outcome>(pool, token(), std::cref(work)));
    }

    /// The same through Runner::perform(), with `arguments` before those that it gives.
    template <class Work, class... Arguments>
    auto performOn(experiment::Runner &runner, Work work, const Arguments &...arguments)
    {
        return resultOf(runner.perform(token(), std::bind_front(work, arguments...)));
    }

private:
    void pollInterruption();
    void waitFor(const QFuture<void> &future);

    Status m_status;
    std::stop_source m_stop;
};

} // namespace warpglass::cli
