#pragma once

#include "core/base/Progress.h"

#include <QtConcurrent/QtConcurrentRun>

#include <mutex>
#include <utility>

namespace warpglass::experiment {

/// The width of the progress range of a future from runInBackground().
constexpr int fullProgress = 1000;

/// Calls `work` in the pool. It is called even if `stop` comes first, so the future always gets a result.
///
/// The future's progress has the text of the present step. A future's progress can only rise, so each step
/// moves the range on: subtract progressMinimum().
template <class T>
QFuture<T> runInBackground(QThreadPool &pool, std::stop_token stop, std::function<T(const Progress &)> work)
{
    return QtConcurrent::run(&pool, [stop = std::move(stop), work = std::move(work)](QPromise<T> &promise) {
        std::mutex mutex;
        std::string step;
        int minimum = 0;
        const auto report = [&](const std::string &what, double share) {
            const std::scoped_lock lock(mutex);
            if (what != std::exchange(step, what)) {
                minimum += fullProgress;
                promise.setProgressRange(minimum, minimum + fullProgress);
            }
            // A new text shows only with a higher value.
            const int done = std::max(static_cast<int>(share * fullProgress), 1);
            promise.setProgressValueAndText(minimum + done, QString::fromStdString(what));
        };
        promise.addResult(work(Progress{stop, report}));
    });
}

} // namespace warpglass::experiment
