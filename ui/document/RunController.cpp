#include "ui/document/RunController.h"

#include "core/base/Containers.h"
#include "core/base/Text.h"
#include "ui/document/DocumentFiles.h"

namespace warpglass::ui {

using experiment::RunRecord;

namespace {

bool wasStopped(const RunRecord &record)
{
    return record.error && record.error->code == ErrorCode::Stopped;
}

bool isShortSimulation(const RunRecord &record)
{
    constexpr double longestMilliseconds = 500;
    return record.outcome && record.device->id.isSimulator() && !wasStopped(record)
           && record.outcome->milliseconds < longestMilliseconds;
}

} // namespace

RunController::RunController(Document &document, ExperimentBuilder &builder, experiment::Runner &runner,
                             ProgramController &program)
    : m_document(document)
    , m_builder(builder)
    , m_runner(runner)
    , m_program(program)
{
    connect(&document, &Document::replaced, this, &RunController::reset);
    // Not Document::changed, which would come after the panels have heard from the builder.
    connect(&builder, &ExperimentBuilder::effectiveChanged, this, &RunController::compareWithDocument);
    connect(&builder, &ExperimentBuilder::stateChanged, this, &RunController::stateChanged);
    connect(this, &RunController::recorded, this, &RunController::stateChanged, Qt::QueuedConnection);
    connect(&m_running, &Task::progressed, this, &RunController::progressed);
    connect(&builder, &ExperimentBuilder::stateChanged, this, &RunController::followSubject);
    connect(&program, &ProgramController::progressed, this, &RunController::progressed);
    connect(&program, &ProgramController::started, this, &RunController::stateChanged);
    connect(&program, &ProgramController::wordsChanged, this, &RunController::stateChanged);
    connect(&program, &ProgramController::recorded, this, &RunController::stateChanged, Qt::QueuedConnection);
}

bool RunController::hasProgram() const
{
    return m_builder.compilation() && m_builder.compilation()->definesMain;
}

void RunController::preferProgram(bool isPreferred)
{
    m_prefersProgram = isPreferred;
    followSubject();
    emit stateChanged();
}

void RunController::followSubject()
{
    if (const std::pair subject(hasProgram(), runsProgram());
        subject != std::exchange(m_announcedSubject, subject)) {
        emit subjectChanged();
    }
    if (m_waitingStart && (m_builder.isCompilationCurrent() || m_builder.obstacle())) {
        std::exchange(m_waitingStart, nullptr)();
    }
}

const RunRecord *RunController::currentRecord() const
{
    if (!runsProgram()) {
        return isRecordCurrent() ? m_record.get() : nullptr;
    }
    return m_program.isRecordCurrent() ? m_program.record().get() : nullptr;
}

void RunController::runProgramFor(std::uint32_t launch)
{
    m_isSimulating = true;
    m_program.run(simulatorId(), m_analyses.check, launch);
}

void RunController::stop()
{
    m_running.stop();
    m_program.stop();
    if (std::exchange(m_waitingStart, nullptr)) {
        emit stateChanged();
    }
}

void RunController::setChecking(bool isOn)
{
    m_analyses.check = isOn;
    emit analysesChanged();
}

void RunController::setWatching(bool wantsProfile, bool wantsTrace)
{
    m_analyses.profile = wantsProfile;
    m_analyses.estimate = wantsProfile;
    m_analyses.trace = wantsTrace;
    emit analysesChanged();
    completeRecord();
}

void RunController::run()
{
    const std::optional<DeviceId> device = m_builder.deviceId();
    startSubject(device, device && device->isSimulator() ? m_analyses : Analyses());
}

void RunController::checkOnSimulator()
{
    Analyses analyses = m_analyses;
    analyses.check = true;
    startSubject(simulatorId(), analyses);
}

bool RunController::isRecordCurrent() const
{
    return m_record && m_isAsRecorded && m_recorded.chosenDevice == m_builder.deviceId();
}

const Buffer *RunController::result(const std::string &name) const
{
    return m_record ? findBy(m_record->results, name, &Buffer::name) : nullptr;
}

const Buffer &RunController::inputOf(const Buffer &result) const
{
    return *std::ranges::find(m_record->inputs, result.name, &Buffer::name);
}

void RunController::reset()
{
    m_running.abandon();
    m_waitingStart = nullptr;
    m_prefersProgram = !isMoreThanASource(m_document.experiment());
    m_record.reset();
    emit recorded();
}

void RunController::compareWithDocument()
{
    m_isAsRecorded = m_document.experiment() == m_recorded.experiment;
}

/// A chosen simulator keeps the limits that it has taken.
DeviceId RunController::simulatorId() const
{
    const DeviceId chosen = m_builder.deviceId().value_or(DeviceId::simulator());
    return chosen.isSimulator() ? chosen : DeviceId::simulator();
}

void RunController::startSubject(const std::optional<DeviceId> &device, Analyses analyses)
{
    if (isRunning()) {
        return;
    }
    const bool mayBeProgram = m_prefersProgram && contains(m_document.experiment().source.text, "main");
    m_isSimulating = device && device->isSimulator();
    if (mayBeProgram && !m_builder.isCompilationCurrent() && !m_builder.obstacle()) {
        m_waitingStart = [this, device, analyses] { device ? startSubject(device, analyses) : run(); };
        emit stateChanged();
    } else if (mayBeProgram && hasProgram()) {
        m_program.run(device.value_or(DeviceId::simulator()), analyses.check);
    } else {
        start(device, analyses);
    }
}

void RunController::start(const std::optional<DeviceId> &device, Analyses analyses)
{
    if (isRunning()) {
        return;
    }
    m_isSimulating = device && device->isSimulator();
    const RunRequest request{m_document.experiment(), analyses, m_builder.deviceId()};
    const experiment::RunOptions options{.device = device,
                                         .defaults = experiment::Defaults::Working,
                                         .analyses = analyses,
                                         .suppressions = std::vector<experiment::Suppression>()};
    m_running.await(
        [&](const std::stop_token &token) { return m_runner.run(request.experiment, options, token); },
        [this, request](RunRecord record) { takeRecord(std::move(record), request); });
    emit stateChanged();
}

void RunController::takeRecord(RunRecord record, RunRequest request)
{
    if (!request.chosenDevice) {
        request.chosenDevice = record.device ? record.device->id : m_builder.deviceId();
    }
    m_record = std::make_shared<const RunRecord>(std::move(record));
    m_recorded = std::move(request);
    compareWithDocument();
    const bool hasEnded = !wasStopped(*m_record);
    emit recorded();
    if (hasEnded) {
        m_builder.rebuild();
    }
    completeRecord();
}

void RunController::completeRecord()
{
    const Analyses &made = m_recorded.analyses;
    const bool isLacking = (m_analyses.profile && !made.profile) || (m_analyses.trace && !made.trace);
    if (isLacking && isRecordCurrent() && isShortSimulation(*m_record)) {
        Analyses analyses = m_analyses;
        analyses.check = made.check;
        start(simulatorId(), analyses);
    }
}

} // namespace warpglass::ui
