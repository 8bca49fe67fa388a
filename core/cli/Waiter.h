#pragma once

#include "core/base/Progress.h"

#include <QFuture>
#include <QPromise>

#include <stop_token>
#include <thread>

namespace warpglass::cli {

/// Waits for work, and turns Ctrl-C into a request to stop it, so that a stopped run still gets its report.
/// A second Ctrl-C ends the program. On a terminal, long work shows its progress.
class Waiter
{
public:
    Waiter();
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
        QPromise<std::invoke_result_t<Work, const Progress &>> promise;
        promise.start();
        // A future shows a new text only with a higher value, so the first step has to count too.
        constexpr int steps = 10'000;
        promise.setProgressRange(-1, steps);
        const auto report = [&promise](const std::string &what, double share) {
            promise.setProgressValueAndText(qRound(share * steps), QString::fromStdString(what));
        };
        const Progress progress{token(), report};
        const std::jthread thread([&] {
            promise.addResult(work(progress));
            promise.finish();
        });
        return resultOf(promise.future());
    }

private:
    void pollInterruption();
    void waitFor(const QFuture<void> &future);

    std::stop_source m_stop;
};

} // namespace warpglass::cli
