#include "ui/debugger/DebugPanel.h"

#include "core/base/Wording.h"
#include "ui/debugger/DebugActions.h"
#include "ui/debugger/TimelineBar.h"
#include "ui/debugger/VariablesTable.h"
#include "ui/document/DebugSession.h"
#include "ui/document/Workspace.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/LaunchChooser.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QMenu>
#include <QToolBar>

namespace warpglass::ui {
namespace {

QString placeText(const DebugView &view)
{

    const QString warp = DebugPanel::tr("Warp %1 of block %2")
                             .arg(view.picked.warp())
                             .arg(qtText(toText(indexAt(view.shape.grid, view.picked.block))));
    if (view.frames.empty()) {
        return DebugPanel::tr("%1 is not running.").arg(warp);
    }
    const FrameView &frame = view.frames.front();
    return DebugPanel::tr("%1 is at %2, in %3.")
        .arg(warp, qtText(toText(frame.location)), qtText(frame.function));
}

QString clockText(const DebugView &view)
{
    const auto grouped = [](Moment moment) {
        return qtText(groupedText(static_cast<std::uint64_t>(moment)));
    };
    const QString time =
        (view.horizonIsEnd ? DebugPanel::tr("%1 of %2") : DebugPanel::tr("%1 of at least %2"))
            .arg(grouped(view.now), grouped(view.horizon));
    QStringList parts;
    if (view.launch.round != 0) {
        parts += DebugPanel::tr("Round %L1").arg(view.launch.round + 1);
    }
    if (view.launch.child != 0) {
        parts += DebugPanel::tr("Child grid %L1").arg(view.launch.child);
    }
    return (parts << time).join("  ·  ");
}

} // namespace

DebugPanel::DebugPanel(Workspace &workspace, const DebugActions &actions)
    : m_workspace(workspace)
    , m_debugging(workspace.debugging())
    , m_launches(new LaunchChooser(tr("Launch that is debugged")))
    , m_status(new Banner)
    , m_clock(mutedLabel())
{
    m_launches->hide();
    m_status->setObjectName("debuggerStatus");
    m_clock->setToolTip(tr("How many instructions the warps have run"));
    auto *variables = new VariablesTable(m_debugging);
    setFocusProxy(variables);

    QBoxLayout *time =
        boxRow({m_launches, headingLabel(tr("Time")), {new TimelineBar(m_debugging), 1}, m_clock}, 10);
    flushColumn(this, {createButtons(actions), m_status, time, {variables, 1}}, 3);

    m_workDelay.setSingleShot(true);
    m_workDelay.setInterval(std::chrono::milliseconds(250));
    connect(&m_workDelay, &QTimer::timeout, this, &DebugPanel::showWork);
    connect(&m_debugging, &DebugSession::stateChanged, this, &DebugPanel::refresh);
    connect(m_launches, &QComboBox::activated, &workspace.selection, &Selection::pickLaunch);
}

QToolBar *DebugPanel::createButtons(const DebugActions &actions)
{
    auto *bar = new QToolBar;
    bar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    bar->setIconSize({18, 18});
    bar->addActions(actions.mainMoves());
    QToolButton *more = iconButton(Glyph::More, tr("More ways to move"));
    more->setMenu(new QMenu(more));
    more->menu()->addActions(actions.otherMoves());
    more->menu()->addSeparator();
    more->menu()->addAction(actions.stepWholeBlock()); // A narrow bar has no room for its box.
    bar->addWidget(more);

    QAction *wholeBlock = actions.stepWholeBlock();
    auto *box = new QCheckBox(tr("Whole block"));
    box->setToolTip(wholeBlock->toolTip());
    box->setFocusPolicy(Qt::TabFocus);
    connect(box, &QCheckBox::toggled, wholeBlock, &QAction::setChecked);
    connect(wholeBlock, &QAction::toggled, box, &QCheckBox::setChecked);
    bar->addWidget(box);
    auto *space = new QWidget;
    space->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    bar->addWidget(space);
    bar->addAction(actions.end());
    return bar;
}

void DebugPanel::refresh()
{
    const client::DebugStop *stop = m_debugging.stop();
    const Job *job = stop != nullptr ? &m_debugging.job()->job : nullptr;
    m_launches->setVisible(
        m_launches->setLaunches(job, m_workspace.builder.program().get(), m_workspace.selection.launch()));
    m_clock->setText(stop != nullptr ? clockText(stop->view) : QString());
    m_workDelay.stop();
    if (stop == nullptr) {
        m_status->showMessage(Tone::Neutral, tr("Starting the debugger…"));
    } else if (m_debugging.isBusy()) {
        m_workDelay.start();
    } else if (const std::optional<Error> &refusal = m_debugging.refusal()) {
        m_status->showMessage(Tone::Error, qtText(refusal->cause), qtText(refusal->hint));
    } else {
        showStop();
    }
}

void DebugPanel::showStop()
{
    const DebugView &view = m_debugging.stop()->view;
    const QString caveat = view.caveat.empty() ? m_debugging.disagreement() : qtText(view.caveat);
    m_status->showMessage(caveat.isEmpty() ? Tone::Info : Tone::Warning,
                          view.reason.empty() ? placeText(view) : qtText(view.reason), caveat);
}

void DebugPanel::showWork()
{
    m_status->showMessage(Tone::Neutral, tr("Running…"));
    m_status->showProgress();
    m_status->addButton(tr("Pause"), [this] { m_debugging.pause(); });
}

} // namespace warpglass::ui
