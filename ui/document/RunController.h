#pragma once

#include "ui/document/ExperimentBuilder.h"
#include "ui/document/ProgramController.h"

namespace warpglass::ui {

/// Starts and stops the runs of one document, and keeps the record of the last. No call waits.
class RunController : public QObject
{
    Q_OBJECT

public:
    RunController(Document &document, ExperimentBuilder &builder, experiment::Runner &runner,
                  ProgramController &program);

    /// Whether run() is for the whole program. It is if the source has a main(), unless the user has chosen a
    /// kernel alone, or has opened an experiment.
    bool runsProgram() const { return hasProgram() && m_prefersProgram; }
    bool hasProgram() const;
    void preferProgram(bool isPreferred);

    /// What a run on the simulator finds out. A GPU only runs.
    const Analyses &analyses() const { return m_analyses; }
    void setChecking(bool isOn);

    /// If the last run was a short one on the simulator and lacks one of these, it is made again.
    void setWatching(bool wantsProfile, bool wantsTrace);

    void run();

    /// Runs with the checks, whichever device is chosen, and leaves that choice alone.
    void checkOnSimulator();

    /// Runs the program on the simulator, to keep one of its launches.
    void runProgramFor(std::uint32_t launch);

    void stop();
    bool isRunning() const
    {
        return m_running.isBusy() || m_program.isRunning() || m_waitingStart != nullptr;
    }
    bool isSimulating() const { return isRunning() && m_isSimulating; }

    /// Of the last run of a kernel. Null until there is one. It never changes, so a panel or a thread may
    /// keep it.
    const std::shared_ptr<const experiment::RunRecord> &record() const { return m_record; }

    /// Whether there is a record(), and the document and the device are still what it ran.
    bool isRecordCurrent() const;

    /// That, or the program's if run() is for the program. Null unless it is current.
    const experiment::RunRecord *currentRecord() const;

    /// What the last run was given, and what it was asked to find out.
    const experiment::Experiment &recordedExperiment() const { return m_recorded.experiment; }
    const Analyses &recordedAnalyses() const { return m_recorded.analyses; }

    /// Null if the record has none of that name.
    const Buffer *result(const std::string &name) const;

    /// What the last run began with in place of one of its results.
    const Buffer &inputOf(const Buffer &result) const;

signals:
    /// There is another record(), or none any more.
    void recorded();
    void analysesChanged();

    /// What runsProgram() or hasProgram() says has changed.
    void subjectChanged();

    /// Follows recorded(), the start of a run, and ExperimentBuilder::stateChanged(), which may outdate the
    /// record.
    void stateChanged();

    /// How far a run has come, up to Task::fullProgress.
    void progressed(const QString &what, int progress);

private:
    struct RunRequest
    {
        experiment::Experiment experiment;
        Analyses analyses;
        std::optional<DeviceId> chosenDevice; ///< When the run began. A check uses the simulator anyway.
    };

    void reset();
    void compareWithDocument();
    void followSubject();
    DeviceId simulatorId() const;
    void startSubject(const std::optional<DeviceId> &device, Analyses analyses);
    void start(const std::optional<DeviceId> &device, Analyses analyses);
    void takeRecord(experiment::RunRecord record, RunRequest request);
    void completeRecord();

    Document &m_document;
    ExperimentBuilder &m_builder;
    experiment::Runner &m_runner;
    ProgramController &m_program;

    bool m_prefersProgram = true;
    std::pair<bool, bool> m_announcedSubject; ///< hasProgram() and runsProgram().
    std::function<void()> m_waitingStart;     ///< Until the compiler tells whether there is a main().
    Analyses m_analyses{.check = true};
    bool m_isSimulating = false;
    std::shared_ptr<const experiment::RunRecord> m_record;
    RunRequest m_recorded;
    bool m_isAsRecorded = false;
    Task m_running;
};

} // namespace warpglass::ui
