#pragma once

#include "core/model/debug/DebugCommand.h"
#include "ui/widgets/Icons.h"

#include <QObject>

class QAction;

namespace warpglass::ui {

class DebugSession;
struct Workspace;

/// The debugger's commands, for menus and bars.
class DebugActions : public QObject
{
    Q_OBJECT

public:
    /// Dialogs open over `window`, which owns this.
    DebugActions(Workspace &workspace, QWidget *window);

    /// Starts debugging, and from then on continues.
    QAction *start() const { return m_start; }
    QAction *end() const { return m_end; }
    QAction *stepWholeBlock() const { return m_wholeBlock; }

    /// All of them, with separators.
    const QList<QAction *> &all() const { return m_all; }

    /// Those that deserve a button, and the other moves.
    const QList<QAction *> &mainMoves() const { return m_mainMoves; }
    const QList<QAction *> &otherMoves() const { return m_otherMoves; }

private:
    QAction *add(const QString &text, const QKeySequence &keys, const std::function<void()> &act);
    QAction *addMove(const QString &text, const QKeySequence &keys, const std::function<Move()> &move);
    void addSteps();
    void addJumps();
    void addBreakpointActions();
    void addSeparator();
    void giveButton(QAction *action, std::optional<Glyph> glyph, const QString &label);
    void continueOrBegin();
    void askForCondition();
    void refresh();
    moves::StepScope stepScope() const;

    Workspace &m_workspace;
    DebugSession &m_debugging;
    QWidget *m_window;
    QAction *m_start = nullptr;
    QAction *m_end = nullptr;
    QAction *m_wholeBlock = nullptr;
    QList<QAction *> m_all;
    QList<QAction *> m_mainMoves;
    QList<QAction *> m_otherMoves;
    QList<QAction *> m_whileActive;
};

} // namespace warpglass::ui
