#pragma once

#include "ui/document/Workspace.h"

#include <QPushButton>

namespace warpglass::ui {

/// A button for long work on the open experiment. While the work lasts it is a Stop button, and the toolbar's
/// Stop reaches the work too. Opening another experiment drops it.
class TaskButton : public QPushButton
{
    Q_OBJECT

public:
    TaskButton(Workspace &workspace, QString title);

    /// Gives `work` to Runner::perform(), and its result to `done`, also if it is stopped.
    template <class Work, class Done>
    void begin(Work work, Done done)
    {
        m_stop = {};
        auto future = m_workspace.session.runner().perform(m_stop.get_token(), std::move(work));
        m_task.await([&future](const std::stop_token &) { return future; },
                     [this, done = std::move(done)](const auto &result) {
                         setText(m_title);
                         done(result);
                     });
        showAsBusy(QFuture<void>(future));
    }

    bool isBusy() const { return m_task.isBusy(); }

    /// For a run on the chosen device, as the Run button would make it, and with a time limit for each run.
    experiment::RunOptions runOptions() const;

signals:
    /// The user wants the work begun.
    void requested();

    /// "Sweeping: 40%".
    void progressed(const QString &text);

private:
    void showAsBusy(const QFuture<void> &future);

    Workspace &m_workspace;
    QString m_title;
    std::stop_source m_stop;
    Task m_task;
};

} // namespace warpglass::ui
