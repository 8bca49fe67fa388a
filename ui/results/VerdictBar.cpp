#include "ui/results/VerdictBar.h"

#include "core/base/Wording.h"
#include "ui/document/DebugSession.h"
#include "ui/document/Workspace.h"
#include "ui/widgets/Controls.h"

#include <QMap>

namespace warpglass::ui {
namespace {

QString placeText(const DeviceInfo &device)
{
    return device.id.isSimulator() ? VerdictBar::tr("the simulator") : qtText(device.name);
}

QString nounOf(FindingKind kind)
{
    const QMap<FindingKind, QString> nouns{
        {FindingKind::OutOfBounds, VerdictBar::tr("an access out of bounds")},
        {FindingKind::Misaligned, VerdictBar::tr("a misaligned access")},
        {FindingKind::Race, VerdictBar::tr("a race")},
        {FindingKind::Uninitialized, VerdictBar::tr("an uninitialised value")},
        {FindingKind::Barrier, VerdictBar::tr("a misused barrier")},
        {FindingKind::Aliasing, VerdictBar::tr("an alias of a restricted pointer")},
        {FindingKind::WrongMemory, VerdictBar::tr("a use of the wrong memory")},
        {FindingKind::ApiError, VerdictBar::tr("a call that failed")},
        {FindingKind::Assert, VerdictBar::tr("a failed assertion")},
        {FindingKind::Deadlock, VerdictBar::tr("a deadlock")},
    };
    return nouns.value(kind, VerdictBar::tr("a fault"));
}

/// Only names the first, since the list of problems has every message in full.
QString findingsText(const std::vector<Finding> &findings)
{
    const Finding &first = findings.front();
    QString text = VerdictBar::tr("The simulator's checks found %1").arg(nounOf(first.kind));
    if (first.location) {
        text += VerdictBar::tr(" at %1").arg(qtText(toText(first.location, first.otherLocation)));
    }
    if (findings.size() > 1) {
        text += VerdictBar::tr(", and %1").arg(qtText(countText(findings.size() - 1, "more problem")));
    }
    return text + '.';
}

QString unreliableResultText(const experiment::RunRecord &report)
{
    const bool isRight = !report.expectations.empty()
                         && std::ranges::all_of(report.expectations, &experiment::Comparison::passed);
    return isRight ? VerdictBar::tr("The results are as expected this time, but cannot be relied on.")
                   : QString();
}

QString cleanText(const experiment::RunRecord &report)
{
    if (!report.silenced.empty()) {
        return VerdictBar::tr("The checks found no other defect.");
    }
    const auto notes =
        std::ranges::count_if(report.outcome->notes, [](const Finding &note) { return !isAdvice(note); });
    return notes == 0 ? VerdictBar::tr("The checks found nothing.")
                      : VerdictBar::tr("The checks found no defect, but left %1.")
                            .arg(qtText(countText(notes, "note")));
}

} // namespace

VerdictBar::VerdictBar(Workspace &workspace)
    : Banner(Size::Headline)
    , m_workspace(workspace)
    , m_builder(workspace.builder)
    , m_runs(workspace.runs)
{
    m_workDelay.setSingleShot(true);
    m_workDelay.setInterval(300);
    connect(&m_workDelay, &QTimer::timeout, this, &VerdictBar::showWork);
    connect(&m_runs, &RunController::recorded, this, [this] { m_isRecordOnShow = false; });
    connect(&workspace.program, &ProgramController::recorded, this, [this] { m_isRecordOnShow = false; });
    connect(&m_runs, &RunController::subjectChanged, this, [this] { m_isRecordOnShow = false; });
    connect(&m_runs, &RunController::stateChanged, this, &VerdictBar::refresh);
    connect(&m_builder, &ExperimentBuilder::progressed, this, &VerdictBar::noteProgress);
    connect(&m_runs, &RunController::progressed, this, &VerdictBar::noteProgress);
    showMessage(Tone::Neutral, tr("Getting ready…"));
}

void VerdictBar::noteProgress(const QString &what, int progress)
{
    const bool isUnderWay = progress > 1 && progress < Task::fullProgress && !what.isEmpty();
    m_step = isUnderWay ? tr("%1, %2%").arg(what).arg(100 * progress / Task::fullProgress) : QString();
    if (!m_workDelay.isActive()) {
        m_workDelay.start();
    }
}

void VerdictBar::refresh()
{
    const experiment::RunRecord *record = m_runs.currentRecord();
    if (m_runs.isRunning() || (!m_builder.isSettled() && record == nullptr)) {
        m_workDelay.start();
        return;
    }
    m_workDelay.stop();
    m_step.clear();
    if (record == nullptr) {
        showReadiness();
    } else if (!m_isRecordOnShow) {
        showRecord(*record);
    }
    m_isRecordOnShow = record != nullptr;
}

void VerdictBar::showWork()
{
    const std::optional<DeviceInfo> &device = m_builder.device();
    if (!device) {
        showMessage(Tone::Neutral, tr("Looking for devices…"));
    } else if (m_runs.isRunning()) {
        const QString place = m_runs.isSimulating() ? tr("the simulator") : placeText(*device);
        showMessage(Tone::Info, m_step.isEmpty() ? tr("Running on %1…").arg(place) : m_step);
    } else if (m_builder.isFilling()) {
        showMessage(Tone::Neutral, m_step.isEmpty() ? tr("Filling the buffers…") : m_step);
    } else if (!m_builder.isSettled()) {
        showMessage(Tone::Neutral, tr("Compiling…"));
    } else {
        return;
    }
    m_isRecordOnShow = false;
    showProgress();
}

void VerdictBar::showRecord(const experiment::RunRecord &report)
{
    const bool isChecked = report.program ? report.program->isChecked : m_runs.recordedAnalyses().check;
    if (!report.error) {
        const bool saysSo = report.program != nullptr;
        showSentences(report.isSampled() ? Tone::Warning : Tone::Success,
                      qtText(report.verdict())
                          + (isChecked && !saysSo ? ' ' + cleanText(report) : QString()));
    } else if (report.error->code == ErrorCode::Stopped || report.error->code == ErrorCode::Unchecked) {
        showSentences(Tone::Warning, qtText(report.error->message()));
    } else if (isChecked && report.outcome && report.outcome->end == LaunchEnd::Finished
               && !report.outcome->findings.empty()) {
        showMessage(Tone::Error, findingsText(report.outcome->findings), unreliableResultText(report));
    } else {
        showSentences(Tone::Error, qtText(report.error->message()));
    }
    if (report.outcome && !report.outcome->findings.empty()) {
        offerFinding(report.outcome->findings.front(), report);
    }
    if (report.outcome && !isChecked) {
        addButton(tr("Check on the simulator"), [this] { m_runs.checkOnSimulator(); });
    }
}

void VerdictBar::offerFinding(const Finding &finding, const experiment::RunRecord &report)
{
    if (!report.program && finding.location) {
        addButton(tr("Debug the finding"),
                  [this, finding] { m_workspace.debugging().perform(moves::ToFinding{finding}); });
    } else if (report.program && finding.launch
               && report.program->capture(finding.launch->index) != nullptr) {
        addButton(tr("Open that launch"),
                  [&selection = m_workspace.selection, launch = finding.launch->index] {
                      selection.pickProgramLaunch(launch);
                      selection.requestLaunchOpening();
                  });
    }
}

/// The first is the headline.
void VerdictBar::showSentences(Tone tone, const QString &text)
{
    const QString first = text.section(". ", 0, 0, QString::SectionIncludeTrailingSep);
    showMessage(tone, first.trimmed(), text.mid(first.size()));
}

void VerdictBar::showReadiness()
{
    const auto &compilation = m_builder.compilation();
    const auto &problems = m_builder.binding().problems;
    if (const std::optional<Error> &obstacle = m_builder.obstacle()) {
        showMessage(Tone::Error, qtText(obstacle->cause), qtText(obstacle->hint));
    } else if (!compilation || !m_builder.device()) {
        showMessage(Tone::Neutral, tr("Getting ready…"));
    } else if (m_runs.runsProgram()) {
        showMessage(
            Tone::Info,
            tr("Press Run to build the whole program and run it on %1.").arg(placeText(*m_builder.device())),
            tr("Its host code can do whatever a program of yours can."));
    } else if (!compilation->succeeded) {
        showMessage(Tone::Error, tr("The source does not compile. Pick a problem to go to it."));
    } else if (!problems.empty()) {
        showMessage(Tone::Warning, qtText(problems.front().error.cause));
    } else if (m_runs.record()) {
        showMessage(
            Tone::Info,
            tr("Changed since the last run. Press Run to run it on %1.").arg(placeText(*m_builder.device())));
    } else {
        showMessage(Tone::Info, tr("Ready. Press Run to run it on %1.").arg(placeText(*m_builder.device())));
    }
}

} // namespace warpglass::ui
