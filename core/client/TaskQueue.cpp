#include "core/client/TaskQueue.h"

#include <utility>

namespace warpglass::client {

TaskQueue::TaskQueue()
    : m_thread([this](const std::stop_token &closing) {
        while (const std::optional<Task> task = takeNext(closing)) {
            (*task)(closing);
        }
    })
{}

void TaskQueue::add(Task task)
{
    const std::scoped_lock lock(m_mutex);
    m_tasks.push_back(std::move(task));
    m_added.notify_one();
}

void TaskQueue::setAlarm(Clock::time_point time, Task task)
{
    // As a task, so that the queue's thread is not asleep until the old time.
    add([this, time, task = std::move(task)](const std::stop_token &) {
        m_alarmTime = time;
        m_alarm = task;
    });
}

std::optional<TaskQueue::Task> TaskQueue::takeNext(const std::stop_token &closing)
{
    std::unique_lock lock(m_mutex);
    if (m_added.wait_until(lock, closing, m_alarmTime, [this] { return !m_tasks.empty(); })) {
        Task task = std::move(m_tasks.front());
        m_tasks.pop_front();
        return task;
    }
    if (closing.stop_requested()) {
        return std::nullopt;
    }
    m_alarmTime = Clock::time_point::max();
    return std::exchange(m_alarm, {});
}

} // namespace warpglass::client
