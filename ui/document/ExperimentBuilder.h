#pragma once

#include "core/experiment/Runner.h"
#include "ui/backend/Task.h"
#include "ui/document/Document.h"

#include <QTimer>

namespace warpglass::ui {

class Backend;

/// Keeps one document compiled and bound for the device that is chosen for it, as the user types. No call
/// waits.
class ExperimentBuilder : public QObject
{
    Q_OBJECT

public:
    ExperimentBuilder(Document &document, const Backend &backend, experiment::Runner &runner);

    /// Empty until the devices are known.
    const std::optional<DeviceInfo> &device() const { return m_device; }
    std::optional<DeviceId> deviceId() const;

    /// All that can be chosen: the machine's, the simulated GPUs, and the last profile that was loaded.
    std::vector<DeviceInfo> devices() const;
    /// Empty takes the best GPU, else the simulator.
    void chooseDevice(const std::optional<DeviceId> &id);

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

    /// The kernel of program() that a launch runs. Null if there is none.
    const KernelInfo *kernelOf(const experiment::Launch &launch) const;

    /// The document's experiment with defaults in its gaps.
    const experiment::Experiment &effective() const { return m_effective; }

    /// Whether the experiment would mean something else without the window's defaults.
    bool reliesOnDefaults() const;

    /// The buffers that a run would begin with, and what is wrong with the arguments.
    const experiment::Binding &binding() const { return m_binding; }
    const Buffer *input(const std::string &name) const;

    /// Whether compilation() and binding() have caught up with the document.
    bool isSettled() const;

    bool isFilling() const { return m_filling.isBusy(); }
    void stopFilling() { m_filling.stop(); }

    /// Compiles and binds again, for headers and data files that may have changed on disk.
    void rebuild();

signals:
    /// The chosen device, or the back end's list of them.
    void devicesChanged();
    void compiled();

    /// The first to follow any change to the document.
    void effectiveChanged();
    void bound();

    /// Follows each of the signals above, and the start of any work.
    void stateChanged();

    /// How far filling has come, up to Task::fullProgress.
    void progressed(const QString &what, int progress);

private:
    void reset();
    void followDevices();
    void updateCompilation();
    void takeCompilation(const Result<std::shared_ptr<const Compilation>> &compilation);
    void updateEffective();
    void bind();

    Document &m_document;
    const Backend &m_backend;
    experiment::Runner &m_runner;

    std::optional<DeviceInfo> m_device;
    std::optional<DeviceInfo> m_loadedDevice;
    std::optional<Error> m_obstacle;
    std::optional<CompileRequest> m_request;
    bool m_isDisassembling = false;
    std::shared_ptr<const Compilation> m_compilation;
    std::shared_ptr<const Compilation> m_program;
    experiment::Experiment m_effective;
    experiment::Binding m_binding;

    QTimer m_pause;
    Task m_compiling;
    Task m_filling;
};

} // namespace warpglass::ui
