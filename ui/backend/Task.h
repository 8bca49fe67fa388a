#pragma once

#include "core/experiment/Background.h"

#include <QFutureWatcher>

namespace warpglass::ui {

/// Background work of which only the latest counts. Beginning anew stops the earlier work and drops its
/// result, and so does destroying the task. Results arrive on the UI thread.
class Task : public QObject
{
    Q_OBJECT

public:
    /// Progress runs from 0 to this.
    static constexpr int fullProgress = experiment::fullProgress;

    explicit Task(QThreadPool *pool = QThreadPool::globalInstance());
    ~Task() override;

    /// `begin` takes a stop token and returns a future, whose result is moved to `done`.
    template <class Begin, class Done>
    void await(const Begin &begin, const Done &done)
    {
        abandon();
        auto future = begin(m_stop.get_token());
        watch(QFuture<void>(future), [future, done]() mutable { done(future.takeResult()); });
    }

    /// Calls `work` with a Progress on another thread, so it must own all that it uses.
    template <class Work, class Done>
    void run(const Work &work, const Done &done)
    {
        using Outcome = std::invoke_result_t<Work, const Progress &>;
        await(
            [&](const std::stop_token &token) {
                return experiment::runInBackground<Outcome>(*m_pool, token, work);
            },
            done);
    }

    /// Asks the work to end early. What it then returns still arrives.
    void stop();
    void abandon();

    bool isBusy() const { return m_watcher != nullptr; }

signals:
    /// At the end of the work, this comes before its result.
    void busyChanged();
    void progressed(const QString &what, int progress);

private:
    void watch(const QFuture<void> &future, const std::function<void()> &done);
    void stopWatching();

    QThreadPool *m_pool;
    std::stop_source m_stop;
    QFutureWatcher<void> *m_watcher = nullptr;
};

} // namespace warpglass::ui
