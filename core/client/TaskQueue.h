#pragma once

#include "core/client/Stopping.h"

#include <QPromise>

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>

namespace warpglass::client {

/// Runs tasks in order on a thread of its own.
class TaskQueue
{
public:
    /// A task's token is stopped when the queue is destroyed. Even then, every task runs.
    using Task = std::function<void(const std::stop_token &closing)>;

    TaskQueue();

    void add(Task task);

    /// Queues `work`, which takes a token that is stopped with `stop` and with the queue, and gives a Result.
    /// If `stop` comes before its turn, the future ends at once, however long the work ahead of it takes.
    template <class Work>
    auto submit(std::stop_token stop, Work work)
    {
        using Outcome = std::invoke_result_t<Work, std::stop_token>;
        auto promise = std::make_shared<QPromise<Outcome>>();
        promise->start();
        // The first call decides.
        const auto finish = [promise, isBegun = std::make_shared<std::atomic_flag>()](const auto &produce) {
            if (!isBegun->test_and_set()) {
                promise->addResult(Outcome(produce()));
                promise->finish();
            }
        };
        auto onStop = std::make_shared<std::stop_callback<std::function<void()>>>(
            stop, [finish] { finish(failAsStopped); });
        QFuture<Outcome> future = promise->future();
        add([finish, onStop, stop = std::move(stop), work = std::move(work)](const std::stop_token &closing) {
            const EitherStop either(stop, closing);
            finish([&] {
                return either.token().stop_requested() ? Outcome(failAsStopped()) : work(either.token());
            });
        });
        return future;
    }

    /// Runs `task` at that time, or as soon after it as nothing else waits. It replaces an earlier alarm.
    void setAlarm(Clock::time_point time, Task task);

private:
    std::optional<Task> takeNext(const std::stop_token &closing);

    std::mutex m_mutex;
    std::condition_variable_any m_added;
    std::deque<Task> m_tasks;
    Task m_alarm;
    Clock::time_point m_alarmTime = Clock::time_point::max();
    std::jthread m_thread;
};

} // namespace warpglass::client
