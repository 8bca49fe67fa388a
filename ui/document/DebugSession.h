#pragma once

#include "core/client/DebugService.h"
#include "core/experiment/Runner.h"
#include "core/experiment/debug/DebugJob.h"
#include "ui/backend/Task.h"
#include "ui/document/Breakpoints.h"

#include <QTimer>

#include <deque>

namespace warpglass::ui {

class RunController;
class Selection;

/// The debugging of the open experiment. No call waits: moves take turns, and each ends in stopped().
///
/// It goes to the launch that is picked, and picks the launch that it has come to. Any change to
/// the experiment ends it, and so does the death of its worker.
class DebugSession : public QObject
{
    Q_OBJECT

public:
    DebugSession(Document &document, experiment::Runner &runner, RunController &runs, Selection &selection);

    Breakpoints &breakpoints() { return m_breakpoints; }

    /// From the first move until end().
    bool isActive() const { return m_isActive; }
    bool isBusy() const { return m_moving.isBusy(); }

    /// Starts debugging if need be.
    void perform(Move move);

    /// Goes to the store that gave an element of the last run's results its value.
    void debugCell(const NamedElement &element);

    /// Halts a move where it is, and drops those that wait.
    void pause();
    void end();

    /// What is being debugged. Null until it has been compiled.
    const experiment::DebugJob *job() const { return m_job ? &*m_job : nullptr; }

    /// Null until the first move has ended.
    const client::DebugStop *stop() const { return m_stop ? &*m_stop : nullptr; }

    /// The last stop at another moment, which tells what has changed. May be null.
    const client::DebugStop *earlierStop() const { return m_earlierStop ? &*m_earlierStop : nullptr; }

    /// The PTX that the leading lane runs next.
    std::string instruction() const;

    /// At the job's end, says which buffers differ from those of the last run. Otherwise empty.
    const QString &disagreement() const { return m_disagreement; }

    /// Why the last move was refused, if it was.
    const std::optional<Error> &refusal() const { return m_refusal; }

    /// Of the picked warp.
    void pickLane(int lane);
    void showFrame(std::uint32_t frame);
    void toggleExpanded(const std::string &path);

signals:
    void activeChanged();
    void stopped();

    /// Follows each of the signals above, and the start of each move.
    void stateChanged();

    /// It could not start, or has been ended by something other than end().
    void interrupted(const warpglass::Error &why);

private:
    void start();
    void takeJob(Result<experiment::DebugJob> job);
    void performNext();
    void takeStop(Result<client::DebugStop> stop, bool hasMoved);
    void compareWithRun();
    void followDocument();
    void followLaunch();
    void checkWorker();
    void interrupt(const Error &why);

    Document &m_document;
    experiment::Runner &m_runner;
    RunController &m_runs;
    Selection &m_selection;
    Breakpoints m_breakpoints;
    bool m_isActive = false;
    experiment::Experiment m_experiment;
    std::optional<experiment::DebugJob> m_job;
    std::deque<Move> m_moves;
    std::uint32_t m_frame = 0;
    std::vector<std::string> m_expanded;
    std::optional<client::DebugStop> m_stop;
    std::optional<client::DebugStop> m_earlierStop;
    std::optional<Error> m_refusal;
    QString m_disagreement;
    client::DebugService m_service;
    QTimer m_watch;
    Task m_checking;
    Task m_moving;
};

} // namespace warpglass::ui
