#include "ui/backend/Task.h"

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
    if (isBusy()) {
        stop();
        stopWatching();
    }
    m_stop = {};
}

void Task::watch(const QFuture<void> &future, const std::function<void()> &done)
{
    m_watcher = new QFutureWatcher<void>(this);
    connect(m_watcher, &QFutureWatcherBase::progressValueChanged, this, [this](int value) {
        emit progressed(m_watcher->progressText(), value - m_watcher->progressMinimum());
    });
    connect(m_watcher, &QFutureWatcherBase::finished, this, [this, done] {
        stopWatching();
        done();
    });
    m_watcher->setFuture(future);
    emit busyChanged();
}

void Task::stopWatching()
{
    m_watcher->disconnect(this);
    std::exchange(m_watcher, nullptr)->deleteLater();
    emit busyChanged();
}

} // namespace warpglass::ui
