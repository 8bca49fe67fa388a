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
    TaskButton(Workspace &workspace, const QString &title);

    /// Gives `work` to Runner::perform(), and its result to `done`, also if it is stopped.
    template <class Work, class Done>
    void begin(Work work, const Done &done)
    {
        m_task.await(
            [&](const std::stop_token &stop) { return m_workspace.runner.perform(stop, std::move(work)); },
            done);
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
    Workspace &m_workspace;
    Task m_task;
};

} // namespace warpglass::ui
