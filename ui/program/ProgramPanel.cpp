#include "ui/program/ProgramPanel.h"

#include "core/base/Wording.h"
#include "core/report/TimelineText.h"
#include "ui/document/Workspace.h"
#include "ui/program/CallsView.h"
#include "ui/program/TerminalPane.h"
#include "ui/widgets/Controls.h"

#include <QPushButton>

namespace warpglass::ui {

ProgramPanel::ProgramPanel(Workspace &workspace)
    : m_workspace(workspace)
    , m_calls(new CallsView(workspace.selection))
    , m_description(new ElidedLabel)
    , m_open(new QPushButton)
{
    QBoxLayout *pickedRow = boxRow({{m_description, 1}, m_open});
    auto *timeline = new QWidget;
    flushColumn(timeline, {{m_calls, 1}, pickedRow}, 4);
    addWidget(new TerminalPane(workspace.program));
    addWidget(timeline);
    setChildrenCollapsible(false);
    setSizes({3500, 6500});
    setFocusProxy(m_calls);

    connect(&workspace.program, &ProgramController::recorded, this, &ProgramPanel::takeRecord);
    connect(&workspace.selection, &Selection::callPicked, this, &ProgramPanel::showPickedCall);
    connect(&workspace.selection, &Selection::programLaunchPicked, this, &ProgramPanel::pickLaunch);
    connect(&workspace.selection, &Selection::launchOpeningRequested, this, &ProgramPanel::openPickedLaunch);
    connect(&workspace.program, &ProgramController::started, this, &ProgramPanel::updateButton);
    connect(m_open, &QPushButton::clicked, this, [this] {
        const std::uint32_t launch = pickedCall()->launch->number;
        if (m_workspace.program.record()->program->capture(launch) != nullptr) {
            open(launch);
        } else {
            m_wantedLaunch = launch;
            m_workspace.runs.runProgramFor(launch);
        }
    });
    connect(m_calls, &CallsView::activated, this, &ProgramPanel::openPickedLaunch);
    showPickedCall();
}

const ProgramCall *ProgramPanel::pickedCall() const
{
    const std::optional<std::size_t> picked = m_workspace.selection.call();
    return picked ? &m_workspace.program.record()->program->timeline.calls[*picked] : nullptr;
}

/// It picks the launch of the first finding, or else the last launch.
void ProgramPanel::takeRecord()
{
    const auto &record = m_workspace.program.record();
    const std::optional<std::uint32_t> wanted = std::exchange(m_wantedLaunch, {});
    m_workspace.selection.pickCall(std::nullopt);
    m_calls->showRecord(record);
    if (!record || record->program->timeline.calls.empty()) {
        return;
    }
    const std::vector<ProgramCall> &calls = record->program->timeline.calls;
    const auto last = std::find_if(calls.rbegin(), calls.rend(),
                                   [](const ProgramCall &call) { return call.launch.has_value(); });
    const std::vector<Finding> &findings = record->outcome->findings;
    m_isPickingByItself = true;
    m_workspace.selection.pickCall(last != calls.rend() ? calls.rend() - last - 1 : std::ssize(calls) - 1);
    if (wanted || (!findings.empty() && findings.front().launch)) {
        pickLaunch(wanted ? *wanted : findings.front().launch->index);
    }
    m_isPickingByItself = false;
    if (wanted && record->program->capture(*wanted) != nullptr) {
        open(*wanted);
    }
}

void ProgramPanel::pickLaunch(std::size_t number)
{
    const std::vector<ProgramCall> &calls = m_workspace.program.record()->program->timeline.calls;
    const auto found = std::ranges::find_if(
        calls, [number](const ProgramCall &call) { return call.launch && call.launch->number == number; });
    m_workspace.selection.pickCall(found != calls.end() ? std::optional<std::size_t>(found - calls.begin())
                                                        : std::nullopt);
}

void ProgramPanel::showPickedCall()
{
    const ProgramCall *call = pickedCall();
    const experiment::RunRecord *record = m_workspace.program.record().get();
    const bool isLaunch = call != nullptr && call->launch;
    const bool isKept = !isLaunch || record->program->capture(call->launch->number) != nullptr;
    QString text = call != nullptr ? qtText(describeCall(*call, *record)) : QString();
    if (record != nullptr && record->program->timeline.callCount > record->program->timeline.calls.size()) {
        text += tr(". Only the first %1 calls are shown.")
                    .arg(qtText(groupedText(record->program->timeline.calls.size())));
    }
    m_description->setText(text);
    m_open->setText(isKept ? tr("Open Launch") : tr("Run Again and Open"));
    m_open->setToolTip(
        isKept ? tr("Open this launch with its real arguments and buffers, to inspect, debug or time it")
               : tr("This launch's buffers were not kept. The whole program has to run again on the "
                    "simulator, with all that its host code does."));
    updateButton();
    if (call != nullptr && call->location && !m_isPickingByItself && m_workspace.program.isRecordCurrent()) {
        m_workspace.selection.pickLine(call->location);
    }
}

void ProgramPanel::updateButton()
{
    m_open->setEnabled(pickedCall() != nullptr && pickedCall()->launch && !m_workspace.program.isRunning());
}

/// Only the button may run the program again, since it says so.
void ProgramPanel::openPickedLaunch()
{
    const ProgramCall *call = pickedCall();
    if (call != nullptr && call->launch
        && m_workspace.program.record()->program->capture(call->launch->number) != nullptr) {
        open(call->launch->number);
    }
}

void ProgramPanel::open(std::uint32_t launch)
{
    const auto path = std::make_shared<std::string>();
    const auto work = [save = m_workspace.program.launchSaver(launch), path](const Progress &progress) {
        return save(progress).map([&path](std::string saved) { *path = std::move(saved); });
    };
    m_workspace.tasks.start(work, tr("Opened launch %1").arg(launch + 1),
                            [this, path] { emit launchSaved(qtText(*path)); });
}

} // namespace warpglass::ui
