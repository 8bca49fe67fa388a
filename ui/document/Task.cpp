#include "ui/document/Task.h"

#include <QPromise>

namespace warpglass::ui {

Task::Task(QThreadPool *pool)
    : m_pool(pool)
{}

Task::~Task()
{
    stop();
}

void Task::stop()
{
    m_stop.request_stop();
}

void Task::abandon()
{
    if (m_watcher) {
        stop();
        m_watcher->disconnect(this);
        std::exchange(m_watcher, nullptr)->deleteLater();
    }
    m_stop = {};
}

void Task::runInPool(const std::function<void(const Progress &)> &work, const std::function<void()> &done)
{
    abandon();
    const auto promise = std::make_shared<QPromise<void>>();
    promise->start();
    watch(promise->future(), done);
    m_pool->start([promise, work, token = m_stop.get_token()] {
        const auto report = [promise](const std::string &what, double share) {
            promise->setProgressValueAndText(static_cast<int>(share * fullProgress),
                                             QString::fromStdString(what));
        };
        work({token, report});
        promise->finish();
    });
}

void Task::watch(const QFuture<void> &future, const std::function<void()> &done)
{
    m_watcher = new QFutureWatcher<void>(this);
    connect(m_watcher, &QFutureWatcherBase::progressValueChanged, this, [this](int value) {
        emit progressed(m_watcher->progressText(), value - m_watcher->progressMinimum());
    });
    connect(m_watcher, &QFutureWatcherBase::finished, this, [this, done] {
        std::exchange(m_watcher, nullptr)->deleteLater();
        done();
    });
    m_watcher->setFuture(future);
}

} // namespace warpglass::ui
