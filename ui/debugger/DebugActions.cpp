#include "ui/debugger/DebugActions.h"

#include "ui/document/DebugSession.h"
#include "ui/document/Workspace.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/DataGrid.h"

#include <QAction>
#include <QInputDialog>

namespace warpglass::ui {

using moves::Direction;
using moves::StepKind;

DebugActions::DebugActions(Workspace &workspace, QWidget *window)
    : QObject(window)
    , m_workspace(workspace)
    , m_debugging(workspace.debugging())
    , m_window(window)
{
    m_start = add({}, Qt::Key_F7, [this] { continueOrBegin(); });
    m_start->setIcon(icon(Glyph::Bug));
    m_otherMoves.append(addMove(tr("Continue Bac&k"), Qt::SHIFT | Qt::Key_F7,
                                [] { return moves::Continue{Direction::Back}; }));
    m_end = add(tr("&End Debugging"), Qt::CTRL | Qt::Key_F7, [this] { m_debugging.end(); });
    m_end->setIcon(icon(Glyph::Close));
    m_end->setIconText(tr("End"));
    m_whileActive = {m_otherMoves.front(), m_end};
    addSeparator();
    addSteps();
    addSeparator();
    addJumps();
    addSeparator();
    addBreakpointActions();
    connect(&m_debugging, &DebugSession::activeChanged, this, &DebugActions::refresh);
    refresh();
}

QAction *DebugActions::add(const QString &text, const QKeySequence &keys, const std::function<void()> &act)
{
    auto *action = new QAction(text, this);
    action->setShortcut(keys);
    connect(action, &QAction::triggered, this, act);
    m_all.append(action);
    return action;
}

QAction *DebugActions::addMove(const QString &text, const QKeySequence &keys,
                               const std::function<Move()> &move)
{
    return add(text, keys, [this, move] {
        DataGrid::finishEditsIn(*m_window);
        m_debugging.perform(move());
    });
}

void DebugActions::addSteps()
{
    const auto addStep = [this](const QString &text, const QKeySequence &keys, StepKind stride,
                                Direction direction) {
        m_whileActive.append(
            addMove(text, keys, [=, this] { return moves::Step{stride, direction, stepScope()}; }));
        return m_whileActive.back();
    };
    giveButton(addStep(tr("Step &Back"), Qt::SHIFT | Qt::Key_F10, StepKind::Over, Direction::Back),
               Glyph::StepBack, tr("Back"));
    giveButton(addStep(tr("Step &Over"), Qt::Key_F10, StepKind::Over, Direction::Forward), Glyph::StepOver,
               tr("Over"));
    giveButton(addStep(tr("Step &Into"), Qt::Key_F11, StepKind::Into, Direction::Forward), Glyph::StepInto,
               tr("Into"));
    giveButton(addStep(tr("Step O&ut"), Qt::SHIFT | Qt::Key_F11, StepKind::Out, Direction::Forward),
               Glyph::StepOut, tr("Out"));
    m_otherMoves.append(
        addStep(tr("Step Back In&to"), Qt::CTRL | Qt::SHIFT | Qt::Key_F10, StepKind::Into, Direction::Back));
    m_otherMoves.append(
        addStep(tr("Step One &PTX Instruction"), Qt::Key_F12, StepKind::Instruction, Direction::Forward));
    m_otherMoves.append(addStep(tr("Step Back One PT&X Instruction"), Qt::SHIFT | Qt::Key_F12,
                                StepKind::Instruction, Direction::Back));
    m_wholeBlock = add(tr("Step the &Whole Block"), {}, [] {});
    m_wholeBlock->setCheckable(true);
    m_wholeBlock->setToolTip(tr("Each step moves every warp of the block, and not only the picked one"));
}

void DebugActions::addJumps()
{
    giveButton(addMove(tr("Run to the Next B&arrier"), Qt::CTRL | Qt::Key_F11,
                       [this] { return moves::ToBarrier{stepScope()}; }),
               std::nullopt, tr("Next barrier"));
    m_otherMoves.append(addMove(tr("Run to the Cu&rsor"), Qt::CTRL | Qt::Key_F10,
                                [this] { return moves::ToLine{m_workspace.selection.location()}; }));
    m_otherMoves.append(addMove(tr("Run to the Next &Finding"), Qt::CTRL | Qt::Key_F12,
                                [] { return moves::ToNextFinding(); }));
    m_otherMoves.append(addMove(tr("Run to the First &NaN"), {}, [] { return moves::ToFirstNan(); }));
    m_otherMoves.append(addMove(tr("Start A&gain"), {}, [] { return moves::Begin(); }));
    m_whileActive.append(m_otherMoves.back());
}

void DebugActions::addBreakpointActions()
{
    Breakpoints &breakpoints = m_debugging.breakpoints();
    add(tr("Togg&le Breakpoint"), Qt::CTRL | Qt::Key_B,
        [this, &breakpoints] { breakpoints.toggle(m_workspace.selection.location()); });
    add(tr("Breakpoint Condition…"), Qt::CTRL | Qt::SHIFT | Qt::Key_B, [this] { askForCondition(); });
    add(tr("Re&move All Breakpoints and Watchpoints"), {}, [&breakpoints] { breakpoints.clear(); });
}

void DebugActions::addSeparator()
{
    add({}, {}, [] {})->setSeparator(true);
}

void DebugActions::giveButton(QAction *action, std::optional<Glyph> glyph, const QString &label)
{
    action->setToolTip(tr("%1 (%2)").arg(action->iconText(), action->shortcut().toString()));
    action->setIconText(label);
    if (glyph) {
        action->setIcon(icon(*glyph));
    }
    m_mainMoves.append(action);
}

/// With nothing to stop at, a first press would only run to the end.
void DebugActions::continueOrBegin()
{
    DataGrid::finishEditsIn(*m_window);
    const Breakpoints &breakpoints = m_debugging.breakpoints();
    const moves::Begin begin{static_cast<std::uint32_t>(m_workspace.selection.launch())};
    const bool hasStops = !breakpoints.all().empty() || !breakpoints.watchpoints().empty();
    m_debugging.perform(m_debugging.isActive() || hasStops ? Move(moves::Continue()) : Move(begin));
}

void DebugActions::askForCondition()
{
    const SourceLocation line = m_workspace.selection.location();
    const Breakpoint *breakpoint = m_debugging.breakpoints().at(line);
    auto *dialog = new QInputDialog(m_window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Breakpoint Condition"));
    dialog->setLabelText(tr("Stop at %1 only for threads where this holds.\nIt may use the kernel's "
                            "variables, threadIdx, blockIdx, warp and lane,\nas in i == 3 &&&& in[i] > 0.")
                             .arg(qtText(toText(line))));
    dialog->setTextValue(breakpoint != nullptr ? qtText(breakpoint->condition) : QString());
    connect(dialog, &QInputDialog::textValueSelected, this, [this, line](const QString &text) {
        m_debugging.breakpoints().setCondition(line, text.trimmed().toStdString());
    });
    dialog->open();
}

void DebugActions::refresh()
{
    const bool isActive = m_debugging.isActive();
    m_start->setText(isActive ? tr("&Continue") : tr("&Start Debugging"));
    m_start->setIconText(isActive ? tr("Continue") : tr("Debug"));
    m_start->setToolTip(isActive ? tr("Run to the next breakpoint or watchpoint (F7)")
                                 : tr("Step through the kernel on the simulator (F7)"));
    for (QAction *action : m_whileActive) {
        action->setEnabled(isActive);
    }
}

moves::StepScope DebugActions::stepScope() const
{
    return m_wholeBlock->isChecked() ? moves::StepScope::Block : moves::StepScope::Warp;
}

} // namespace warpglass::ui
