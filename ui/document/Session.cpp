#include "ui/document/Session.h"

#include "core/experiment/Defaults.h"
#include "core/hardware/GpuProfiles.h"

#include <set>

namespace warpglass::ui {

using namespace experiment;

namespace {

constexpr std::chrono::milliseconds typingPause{140};

std::optional<DeviceId> idOf(const std::optional<DeviceInfo> &device)
{
    return device ? std::optional(device->id) : std::nullopt;
}

/// The chosen simulator keeps the limits that it has taken.
DeviceId simulatorFor(const std::optional<DeviceInfo> &chosen)
{
    return chosen && chosen->id.isSimulator() ? chosen->id : DeviceId::simulator();
}

/// A wrong scalar is reported again by each formula that names it. The first report is its own.
void dropEchoes(std::vector<ArgumentProblem> &problems)
{
    std::set<std::string> causes;
    std::erase_if(problems, [&causes](const ArgumentProblem &problem) {
        const std::string &cause = problem.error.cause;
        return !causes.insert(cause.substr(cause.rfind(": ") + 1)).second;
    });
}

bool isShortSimulation(const RunRecord &report)
{
    constexpr double longestMilliseconds = 500;
    const bool isStopped = report.error && report.error->code == ErrorCode::Stopped;
    return report.outcome && report.device->id.isSimulator() && !isStopped
           && report.outcome->milliseconds < longestMilliseconds;
}

std::shared_ptr<const Trace> takeTrace(RunRecord &report)
{
    if (!report.outcome || !report.outcome->trace) {
        return nullptr;
    }
    return std::make_shared<const Trace>(*std::exchange(report.outcome->trace, std::nullopt));
}

} // namespace

Session::Session(Document &document)
    : m_document(document)
    , m_effective(document.experiment())
{
    m_pause.setSingleShot(true);
    connect(&m_pause, &QTimer::timeout, this, &Session::catchUp);
    connect(&document, &Document::replaced, this, &Session::forget);
    connect(&document, &Document::typed, this, [this] { m_pause.start(typingPause); });
    connect(&document, &Document::changed, this, [this] {
        m_isAsReported = m_document.experiment() == m_reportedExperiment;
        m_filling.abandon();
        m_pause.start(0);
        updateEffective();
    });
    for (const auto signal : {&Session::devicesChanged, &Session::compiled, &Session::effectiveChanged,
                              &Session::bound, &Session::reported}) {
        connect(this, signal, this, &Session::stateChanged, Qt::QueuedConnection);
    }
    connect(&m_filling, &Task::progressed, this, &Session::progressed);
    connect(&m_running, &Task::progressed, this, &Session::progressed);
    refreshDevices();
}

void Session::chooseDevice(DeviceId id)
{
    if (m_machine && idOf(m_device) != id) {
        m_device = warpglass::chooseDevice(*m_machine, id).value_or(*m_device);
        emit devicesChanged();
        catchUp();
    }
}

void Session::refreshDevices()
{
    m_listingDevices.await([this](const std::stop_token &) { return m_runner.machine(); },
                           [this](Result<MachineInfo> machine) { takeMachine(std::move(machine)); });
    m_listingCompilers.await([this](const std::stop_token &) { return m_runner.compilers(); },
                             [this](const Result<std::vector<CompilerInfo>> &compilers) {
                                 m_compilers = compilers.value_or(std::vector<CompilerInfo>());
                                 emit devicesChanged();
                             });
}

void Session::adoptMachine(MachineInfo machine)
{
    m_listingDevices.abandon();
    m_device.reset();
    takeMachine(std::move(machine));
}

bool Session::reliesOnDefaults() const
{
    return m_program
           && withDefaults(m_document.experiment(), *m_program, Defaults::LaunchSite) != m_effective;
}

bool Session::isCompilationCurrent() const
{
    return m_compilation && m_request && !m_compiling.isBusy()
           && m_request->source == m_document.experiment().source;
}

void Session::setDisassembling(bool isOn)
{
    if (std::exchange(m_isDisassembling, isOn) != isOn) {
        m_pause.start(0);
    }
}

const Buffer *Session::input(const std::string &name) const
{
    for (const JobBuffer &buffer : m_binding.job.buffers) {
        if (buffer.input.name == name) {
            return &buffer.input;
        }
    }
    return nullptr;
}

bool Session::isSettled() const
{
    return !m_pause.isActive() && !m_listingDevices.isBusy() && !m_compiling.isBusy() && !m_filling.isBusy();
}

void Session::setChecking(bool isOn)
{
    m_analyses.check = isOn;
    emit analysesChanged();
}

void Session::setWatching(bool wantsProfile, bool wantsTrace)
{
    m_analyses.profile = wantsProfile;
    m_analyses.trace = wantsTrace;
    emit analysesChanged();
    completeReport();
}

void Session::run()
{
    const bool isSimulator = m_device && m_device->id.isSimulator();
    start(idOf(m_device), isSimulator ? m_analyses : Analyses());
}

void Session::checkOnSimulator()
{
    Analyses analyses = m_analyses;
    analyses.check = true;
    start(simulatorFor(m_device), analyses);
}

void Session::stop()
{
    m_running.stop();
    m_filling.stop();
}

bool Session::isReportCurrent() const
{
    return m_report && m_isAsReported && m_reportedDevice == idOf(m_device);
}

const Buffer *Session::result(const std::string &name) const
{
    if (!m_report) {
        return nullptr;
    }
    const auto found = std::ranges::find(m_report->results, name, &Buffer::name);
    return found == m_report->results.end() ? nullptr : &*found;
}

const Profile *Session::profile() const
{
    const bool hasProfile = m_report && m_report->outcome && m_report->outcome->profile;
    return hasProfile ? &*m_report->outcome->profile : nullptr;
}

void Session::forget()
{
    m_compiling.abandon();
    m_running.abandon();
    m_request.reset();
    m_compilation.reset();
    m_program.reset();
    m_binding = {};
    m_report.reset();
    m_trace.reset();
    updateEffective();
    emit compiled();
    emit bound();
    emit reported();
}

void Session::catchUp()
{
    if (!m_device) {
        return;
    }
    CompileRequest request =
        compileRequestFor(m_document.experiment(), CompileTarget::forDevice(*m_device, m_machine->driver));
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

void Session::start(std::optional<DeviceId> device, Analyses analyses)
{
    if (isRunning()) {
        return;
    }
    m_isSimulating = device && device->isSimulator();
    const RunOptions options{.device = device, .defaults = Defaults::Working, .analyses = analyses};
    m_running.await(
        [&](const std::stop_token &stop) { return m_runner.run(m_document.experiment(), options, stop); },
        [this, experiment = m_document.experiment(), chosen = idOf(m_device), analyses](RunRecord report) {
            m_reportedDevice = chosen ? chosen : idOf(report.device ? report.device : m_device);
            m_reportedAnalyses = analyses;
            takeReport(std::move(report), experiment);
        });
    emit stateChanged();
}

void Session::completeReport()
{
    const bool isLacking = (m_analyses.profile && !m_reportedAnalyses.profile)
                           || (m_analyses.trace && !m_reportedAnalyses.trace);
    if (isLacking && isReportCurrent() && isShortSimulation(*m_report)) {
        Analyses analyses = m_analyses;
        analyses.check = m_reportedAnalyses.check;
        start(simulatorFor(m_device), analyses);
    }
}

void Session::takeMachine(Result<MachineInfo> machine)
{
    if (machine) {
        m_machine = std::move(*machine);
        const Result<DeviceInfo> same = warpglass::chooseDevice(*m_machine, idOf(m_device));
        m_device = same ? *same : m_machine->devices.back();
    } else if (machine.error().code != ErrorCode::Stopped) {
        m_obstacle = machine.error();
    }
    emit devicesChanged();
    catchUp();
}

void Session::takeCompilation(const Result<std::shared_ptr<const Compilation>> &compilation)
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

void Session::takeReport(RunRecord report, Experiment experiment)
{
    m_reportedExperiment = std::move(experiment);
    m_isAsReported = m_document.experiment() == m_reportedExperiment;
    m_trace = takeTrace(report);
    m_report = std::move(report);
    emit reported();
    if (!m_report->error || m_report->error->code != ErrorCode::Stopped) {
        m_request.reset(); // The run may have met headers and data files that have changed on disk.
        catchUp();
    }
    completeReport();
}

void Session::updateEffective()
{
    const Experiment &entered = m_document.experiment();
    m_effective = m_program ? withDefaults(entered, *m_program, Defaults::Working) : entered;
    emit effectiveChanged();
}

void Session::bind()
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
