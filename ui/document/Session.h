#pragma once

#include "core/experiment/Runner.h"
#include "ui/document/Document.h"
#include "ui/document/Task.h"

#include <QTimer>

namespace warpglass::ui {

/// All that follows from the document, kept up to date in the background: the devices, the compiled
/// source, the filled buffers and the last run. No call waits.
class Session : public QObject
{
    Q_OBJECT

public:
    explicit Session(Document &document);

    /// For work that is no plain run, such as a sweep.
    experiment::Runner &runner() { return m_runner; }

    /// Empty until the devices are known.
    const std::optional<MachineInfo> &machine() const { return m_machine; }
    const std::optional<DeviceInfo> &device() const { return m_device; }
    const std::vector<CompilerInfo> &compilers() const { return m_compilers; }
    void chooseDevice(DeviceId id);
    void refreshDevices();

    /// Takes the devices of the place where runs have been sent, and chooses the best of them.
    void adoptMachine(MachineInfo machine);

    /// Why nothing can be compiled here at all, such as a missing NVRTC.
    const std::optional<Error> &obstacle() const { return m_obstacle; }

    /// The latest compilation, which may have failed. Null until there is one.
    const std::shared_ptr<const Compilation> &compilation() const { return m_compilation; }

    /// Whether there is a compilation(), and it is of the source as that now stands.
    bool isCompilationCurrent() const;

    /// Makes compilations carry their SASS, or stop doing so.
    void setDisassembling(bool isOn);

    /// The latest that succeeded, so that arguments and buffers stay on show through a typing error.
    const std::shared_ptr<const Compilation> &program() const { return m_program; }

    /// The document's experiment with defaults in its gaps.
    const experiment::Experiment &effective() const { return m_effective; }

    /// Whether the experiment would mean something else without the window's defaults.
    bool reliesOnDefaults() const;

    /// The buffers that a run would begin with, and what is wrong with the arguments.
    const experiment::Binding &binding() const { return m_binding; }
    const Buffer *input(const std::string &name) const;

    /// Whether compilation() and binding() have caught up with the document.
    bool isSettled() const;

    /// What a run on the simulator finds out. A GPU only runs.
    const Analyses &analyses() const { return m_analyses; }
    void setChecking(bool isOn);

    /// If the last run was a short one on the simulator and lacks one of these, it is made again.
    void setWatching(bool wantsProfile, bool wantsTrace);

    void run();

    /// Runs with the checks, whichever device is chosen, and leaves that choice alone.
    void checkOnSimulator();

    /// Stops a run, or the filling of buffers.
    void stop();
    bool isRunning() const { return m_running.isBusy(); }
    bool isSimulating() const { return isRunning() && m_isSimulating; }
    bool isFilling() const { return m_filling.isBusy(); }

    /// The last run, and whether the document and the device are still what it ran.
    const std::optional<experiment::RunRecord> &report() const { return m_report; }
    bool isReportCurrent() const;
    const experiment::Experiment &reportedExperiment() const { return m_reportedExperiment; }
    const Buffer *result(const std::string &name) const;

    /// What the last run was asked to find out.
    const Analyses &reportedAnalyses() const { return m_reportedAnalyses; }

    /// Of the last run. Null if it has none.
    const Profile *profile() const;
    const std::shared_ptr<const Trace> &trace() const { return m_trace; }

signals:
    void devicesChanged();
    void compiled();
    void effectiveChanged();
    void bound();
    void reported();
    void analysesChanged();

    /// Follows each of the signals above, and the start of any work.
    void stateChanged();

    /// How far filling or a run has come, up to Task::fullProgress.
    void progressed(const QString &what, int progress);

private:
    void forget();
    void catchUp();
    void completeReport();
    void start(std::optional<DeviceId> device, Analyses analyses);
    void takeMachine(Result<MachineInfo> machine);
    void takeCompilation(const Result<std::shared_ptr<const Compilation>> &compilation);
    void takeReport(experiment::RunRecord report, experiment::Experiment experiment);
    void updateEffective();
    void bind();

    Document &m_document;
    experiment::Runner m_runner;

    std::optional<MachineInfo> m_machine;
    std::optional<DeviceInfo> m_device;
    std::vector<CompilerInfo> m_compilers;
    std::optional<Error> m_obstacle;
    std::optional<CompileRequest> m_request;
    bool m_isDisassembling = false;
    std::shared_ptr<const Compilation> m_compilation;
    std::shared_ptr<const Compilation> m_program;
    experiment::Experiment m_effective;
    experiment::Binding m_binding;

    Analyses m_analyses{.check = true};
    bool m_isSimulating = false;

    std::optional<experiment::RunRecord> m_report;
    std::shared_ptr<const Trace> m_trace; ///< Taken out of the report, so that pictures can share it.
    Analyses m_reportedAnalyses;
    experiment::Experiment m_reportedExperiment;
    bool m_isAsReported = false;
    std::optional<DeviceId> m_reportedDevice; ///< The one that was chosen when the run began.

    QTimer m_pause;
    Task m_listingDevices;
    Task m_listingCompilers;
    Task m_compiling;
    Task m_filling;
    Task m_running;
};

} // namespace warpglass::ui
