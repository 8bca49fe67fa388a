#pragma once

#include "ui/document/ExperimentBuilder.h"

namespace warpglass::ui {

/// Starts and stops the runs of one document, and keeps the record of the last. No call waits.
class RunController : public QObject
{
    Q_OBJECT

public:
    RunController(Document &document, ExperimentBuilder &builder, experiment::Runner &runner);

    /// What a run on the simulator finds out. A GPU only runs.
    const Analyses &analyses() const { return m_analyses; }
    void setChecking(bool isOn);

    /// If the last run was a short one on the simulator and lacks one of these, it is made again.
    void setWatching(bool wantsProfile, bool wantsTrace);

    void run();

    /// Runs with the checks, whichever device is chosen, and leaves that choice alone.
    void checkOnSimulator();

    void stop() { m_running.stop(); }
    bool isRunning() const { return m_running.isBusy(); }
    bool isSimulating() const { return isRunning() && m_isSimulating; }

    /// Of the last run. Null until there is one. It never changes, so a panel or a thread may keep it.
    const std::shared_ptr<const experiment::RunRecord> &record() const { return m_record; }

    /// Whether there is a record(), and the document and the device are still what it ran.
    bool isRecordCurrent() const;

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
    void simulate(bool isChecked);
    void start(std::optional<DeviceId> device, Analyses analyses);
    void takeRecord(experiment::RunRecord record, RunRequest request);
    void completeRecord();

    Document &m_document;
    ExperimentBuilder &m_builder;
    experiment::Runner &m_runner;

    Analyses m_analyses{.check = true};
    bool m_isSimulating = false;
    std::shared_ptr<const experiment::RunRecord> m_record;
    RunRequest m_recorded;
    bool m_isAsRecorded = false;
    Task m_running;
};

} // namespace warpglass::ui
