#include "ui/document/RunController.h"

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

RunController::RunController(Document &document, ExperimentBuilder &builder, experiment::Runner &runner)
    : m_document(document)
    , m_builder(builder)
    , m_runner(runner)
{
    connect(&document, &Document::replaced, this, &RunController::reset);
    // Not Document::changed, which would come after the panels have heard from the builder.
    connect(&builder, &ExperimentBuilder::effectiveChanged, this, &RunController::compareWithDocument);
    connect(&builder, &ExperimentBuilder::stateChanged, this, &RunController::stateChanged);
    connect(this, &RunController::recorded, this, &RunController::stateChanged, Qt::QueuedConnection);
    connect(&m_running, &Task::progressed, this, &RunController::progressed);
}

void RunController::setChecking(bool isOn)
{
    m_analyses.check = isOn;
    emit analysesChanged();
}

void RunController::setWatching(bool wantsProfile, bool wantsTrace)
{
    m_analyses.profile = wantsProfile;
    m_analyses.trace = wantsTrace;
    emit analysesChanged();
    completeRecord();
}

void RunController::run()
{
    const std::optional<DeviceId> device = m_builder.deviceId();
    start(device, device && device->isSimulator() ? m_analyses : Analyses());
}

void RunController::checkOnSimulator()
{
    simulate(true);
}

bool RunController::isRecordCurrent() const
{
    return m_record && m_isAsRecorded && m_recorded.chosenDevice == m_builder.deviceId();
}

const Buffer *RunController::result(const std::string &name) const
{
    if (!m_record) {
        return nullptr;
    }
    const auto found = std::ranges::find(m_record->results, name, &Buffer::name);
    return found == m_record->results.end() ? nullptr : &*found;
}

const Buffer &RunController::inputOf(const Buffer &result) const
{
    return *std::ranges::find(m_record->inputs, result.name, &Buffer::name);
}

void RunController::reset()
{
    m_running.abandon();
    m_record.reset();
    emit recorded();
}

void RunController::compareWithDocument()
{
    m_isAsRecorded = m_document.experiment() == m_recorded.experiment;
}

/// A chosen simulator keeps the limits that it has taken.
void RunController::simulate(bool isChecked)
{
    const DeviceId chosen = m_builder.deviceId().value_or(DeviceId::simulator());
    Analyses analyses = m_analyses;
    analyses.check = isChecked;
    start(chosen.isSimulator() ? chosen : DeviceId::simulator(), analyses);
}

void RunController::start(std::optional<DeviceId> device, Analyses analyses)
{
    if (isRunning()) {
        return;
    }
    m_isSimulating = device && device->isSimulator();
    const RunRequest request{m_document.experiment(), analyses, m_builder.deviceId()};
    const experiment::RunOptions options{
        .device = device, .defaults = experiment::Defaults::Working, .analyses = analyses};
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
        simulate(made.check);
    }
}

} // namespace warpglass::ui
