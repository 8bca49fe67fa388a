#include "ui/document/ExperimentBuilder.h"

#include "core/experiment/Defaults.h"
#include "core/hardware/GpuProfiles.h"
#include "ui/backend/Backend.h"

#include <set>

namespace warpglass::ui {

using namespace experiment;

namespace {

constexpr std::chrono::milliseconds typingPause{140};

/// A wrong scalar is reported again by each formula that names it. The first report is its own.
void dropEchoes(std::vector<ArgumentProblem> &problems)
{
    std::set<std::string> causes;
    std::erase_if(problems, [&causes](const ArgumentProblem &problem) {
        const std::string &cause = problem.error.cause;
        return !causes.insert(cause.substr(cause.rfind(": ") + 1)).second;
    });
}

} // namespace

ExperimentBuilder::ExperimentBuilder(Document &document, const Backend &backend, Runner &runner)
    : m_document(document)
    , m_backend(backend)
    , m_runner(runner)
    , m_effective(document.experiment())
{
    m_pause.setSingleShot(true);
    connect(&m_pause, &QTimer::timeout, this, &ExperimentBuilder::updateCompilation);
    connect(&backend, &Backend::devicesChanged, this, &ExperimentBuilder::followDevices);
    connect(&document, &Document::replaced, this, &ExperimentBuilder::reset);
    connect(&document, &Document::typed, this, [this] { m_pause.start(typingPause); });
    connect(&document, &Document::changed, this, [this] {
        m_filling.abandon();
        m_pause.start(0);
        updateEffective();
    });
    for (const auto signal : {&ExperimentBuilder::devicesChanged, &ExperimentBuilder::compiled,
                              &ExperimentBuilder::effectiveChanged, &ExperimentBuilder::bound}) {
        connect(this, signal, this, &ExperimentBuilder::stateChanged, Qt::QueuedConnection);
    }
    connect(&m_filling, &Task::progressed, this, &ExperimentBuilder::progressed);
    // The devices may be known already. The panels that show them have yet to be made.
    QMetaObject::invokeMethod(this, &ExperimentBuilder::followDevices, Qt::QueuedConnection);
}

std::optional<DeviceId> ExperimentBuilder::deviceId() const
{
    return m_device ? std::optional(m_device->id) : std::nullopt;
}

std::vector<DeviceInfo> ExperimentBuilder::devices() const
{
    std::vector<DeviceInfo> all = devicesWithProfiles(*m_backend.machine());
    if (m_loadedDevice) {
        all.push_back(*m_loadedDevice);
    }
    return all;
}

void ExperimentBuilder::chooseDevice(const std::optional<DeviceId> &id)
{
    if (m_device && m_device->id != id) {
        m_device = warpglass::chooseDevice(*m_backend.machine(), id).value_or(*m_device);
        m_loadedDevice = m_device->id.profile ? m_device : m_loadedDevice;
        emit devicesChanged();
        updateCompilation();
    }
}

const KernelInfo *ExperimentBuilder::kernelOf(const experiment::Launch &launch) const
{
    return m_program ? m_program->findKernel(launch.kernel).value_or(nullptr) : nullptr;
}

bool ExperimentBuilder::reliesOnDefaults() const
{
    return m_program
           && withDefaults(m_document.experiment(), *m_program, Defaults::LaunchSite) != m_effective;
}

bool ExperimentBuilder::isCompilationCurrent() const
{
    return m_compilation && m_request && !m_compiling.isBusy()
           && m_request->source == m_document.experiment().source;
}

void ExperimentBuilder::setDisassembling(bool isOn)
{
    if (std::exchange(m_isDisassembling, isOn) != isOn) {
        m_pause.start(0);
    }
}

const Buffer *ExperimentBuilder::input(const std::string &name) const
{
    for (const JobBuffer &buffer : m_binding.job.buffers) {
        if (buffer.input.name == name) {
            return &buffer.input;
        }
    }
    return nullptr;
}

bool ExperimentBuilder::isSettled() const
{
    return !m_pause.isActive() && !m_backend.isListingDevices() && !m_compiling.isBusy()
           && !m_filling.isBusy();
}

void ExperimentBuilder::rebuild()
{
    m_request.reset();
    updateCompilation();
}

void ExperimentBuilder::reset()
{
    m_compiling.abandon();
    m_request.reset();
    m_compilation.reset();
    m_program.reset();
    m_binding = {};
    updateEffective();
    emit compiled();
    emit bound();
}

void ExperimentBuilder::followDevices()
{
    if (const std::optional<MachineInfo> &machine = m_backend.machine()) {
        m_device = warpglass::chooseDevice(*machine, deviceId()).value_or(machine->devices.back());
    }
    if (m_backend.failure()) {
        m_obstacle = m_backend.failure();
    }
    emit devicesChanged();
    updateCompilation();
}

void ExperimentBuilder::updateCompilation()
{
    if (!m_device) {
        return;
    }
    CompileRequest request = compileRequestFor(
        m_document.experiment(), CompileTarget::forDevice(*m_device, m_backend.machine()->driver));
    request.disassemble = m_isDisassembling;
    if (request != m_request) {
        m_request = std::move(request);
        m_compiling.await([this](const std::stop_token &stop) { return m_runner.compile(*m_request, stop); },
                          [this](const auto &compilation) { takeCompilation(compilation); });
    } else if (!m_compiling.isBusy()) {
        bind();
    }
    emit stateChanged();
}

void ExperimentBuilder::takeCompilation(const Result<std::shared_ptr<const Compilation>> &compilation)
{
    m_obstacle.reset();
    m_compilation = compilation.value_or(nullptr);
    if (!compilation) {
        m_obstacle = compilation.error();
        m_request.reset();
    } else if (m_compilation->succeeded) {
        m_program = m_compilation;
        updateEffective();
    }
    bind();
    emit compiled();
}

void ExperimentBuilder::updateEffective()
{
    const Experiment &entered = m_document.experiment();
    m_effective = m_program ? withDefaults(entered, *m_program, Defaults::Working) : entered;
    emit effectiveChanged();
}

void ExperimentBuilder::bind()
{
    if (!m_program) {
        return;
    }
    m_filling.await(
        [this](const std::stop_token &stop) {
            return m_runner.bind(m_effective, m_program, *m_device, stop);
        },
        [this](Binding binding) {
            m_binding = std::move(binding);
            dropEchoes(m_binding.problems);
            emit bound();
        });
}

} // namespace warpglass::ui
