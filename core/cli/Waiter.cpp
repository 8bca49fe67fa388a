#include "core/cli/Waiter.h"

#include "core/platform/Host.h"

#include <fmt/format.h>

#include <QEventLoop>
#include <QFutureWatcher>
#include <QTimer>

namespace warpglass::cli {
namespace {

/// Rewrites the terminal's last line.
void showStatus(std::string_view text)
{
    fmt::print(stderr, "\r\033[K{}", text);
}

std::string progressOf(const QFuture<void> &future)
{
    const int range = future.progressMaximum() - future.progressMinimum();
    const int percent = range > 0 ? 100 * (future.progressValue() - future.progressMinimum()) / range : 0;
    const std::string text = future.progressText().toStdString();
    return percent > 0 ? fmt::format("{}: {}%", text, percent) : text;
}

} // namespace

Waiter::Waiter(Status status)
    : m_status(status)
{
    platform::setInterruptAction(platform::InterruptAction::NoteFirst);
}

Waiter::~Waiter()
{
    platform::setInterruptAction(platform::InterruptAction::Terminate);
}

std::stop_token Waiter::token()
{
    pollInterruption();
    return m_stop.get_token();
}

void Waiter::pollInterruption()
{
    if (platform::wasInterrupted()) {
        m_stop.request_stop();
    }
}

void Waiter::waitFor(const QFuture<void> &future)
{
    QEventLoop loop;
    QTimer timer;
    timer.callOnTimeout([this] { pollInterruption(); });
    timer.start(std::chrono::milliseconds(10));
    bool showedProgress = false;
    QTimer progressTimer;
    progressTimer.callOnTimeout([&] {
        showStatus(progressOf(future));
        showedProgress = true;
    });
    if (m_status == Status::Shown && platform::errorsGoToTerminal()) {
        progressTimer.start(std::chrono::milliseconds(500));
    }
    QFutureWatcher<void> watcher;
    QObject::connect(&watcher, &QFutureWatcherBase::finished, &loop, &QEventLoop::quit);
    watcher.setFuture(future);
    loop.exec();
    if (showedProgress) {
        showStatus({});
    }
}

} // namespace warpglass::cli
