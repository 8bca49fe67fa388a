#include "ui/problems/ProblemsPanel.h"

#include "ui/document/DebugSession.h"
#include "ui/document/Workspace.h"
#include "ui/widgets/Controls.h"

#include <QContextMenuEvent>
#include <QMenu>

namespace warpglass::ui {

ProblemsPanel::ProblemsPanel(Workspace &workspace)
    : m_workspace(workspace)
{
    setAccessibleName(tr("Problems"));
    setEmptyText(tr("What the compiler and the checks find is listed here."));
    connect(this, &MessageList::picked, this,
            [this](int row) { Problem(m_problems[row]).pickIn(m_workspace.selection); });
    connect(this, &QListView::clicked, this, &ProblemsPanel::goTo);
    connect(this, &QListView::activated, this, &ProblemsPanel::goTo);
    connect(this, &QListView::doubleClicked, this, &ProblemsPanel::debug);
    connect(&workspace.builder, &ExperimentBuilder::compiled, this, &ProblemsPanel::refresh);
    connect(&workspace.builder, &ExperimentBuilder::bound, this, &ProblemsPanel::refresh);
    connect(&workspace.runs, &RunController::recorded, this, &ProblemsPanel::refresh);
    connect(&workspace.runs, &RunController::subjectChanged, this, &ProblemsPanel::refresh);
    connect(&workspace.program, &ProgramController::recorded, this, &ProblemsPanel::refresh);
    connect(&workspace.program, &ProgramController::wordsChanged, this, &ProblemsPanel::refresh);
    fitRoom();
}

void ProblemsPanel::setRoom(Room room)
{
    m_room = room;
    fitRoom();
}

QSize ProblemsPanel::sizeHint() const
{
    constexpr int mostLines = 6;
    const int limit = mostLines * fontMetrics().height();
    int height = 2;
    for (int row = 0; row < model()->rowCount() && height < limit; ++row) {
        height += sizeHintForRow(row);
    }
    return {200, std::min(height, limit)};
}

QSize ProblemsPanel::minimumSizeHint() const
{
    return {0, std::min(sizeHint().height(), 2 * fontMetrics().height())};
}

void ProblemsPanel::resizeEvent(QResizeEvent *event)
{
    MessageList::resizeEvent(event);
    updateGeometry(); // The messages wrap at the new width.
}

void ProblemsPanel::contextMenuEvent(QContextMenuEvent *event)
{
    const QPersistentModelIndex index = currentIndex();
    if (index.isValid() && findingOf(m_problems[index.row()], m_workspace.runs) != nullptr) {
        auto *menu = new QMenu(this);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        menu->addAction(icon(Glyph::Bug), tr("&Debug This"), this, [this, index] {
            if (index.isValid()) {
                debug(index);
            }
        });
        menu->popup(event->globalPos());
    }
}

QString ProblemsPanel::manualPlace() const
{
    if (m_problems.empty()) {
        return "checks.md";
    }
    const Problem &problem = m_problems[std::max(currentIndex().row(), 0)];
    if (!problem.kind) {
        return problem.cell ? "experiments.md" : "source.md#compile-errors";
    }
    if (problem.isOfProgram) {
        return "programs.md#what-is-found";
    }
    return problem.severity == Severity::Error ? "checks.md#findings" : "checks.md#notes";
}

void ProblemsPanel::refresh()
{
    std::vector<Problem> problems = problemsOf(m_workspace);
    std::erase_if(problems, [](const Problem &problem) { return problem.isAdvice; });
    if (problems == m_problems) {
        return;
    }
    m_problems = std::move(problems);
    QList<Message> messages;
    for (const Problem &problem : m_problems) {
        messages.append({toneOf(problem.severity), qtText(problem.text()), qtText(problem.hint)});
    }
    setMessages(messages);
    for (std::size_t row = 0; row < m_problems.size(); ++row) {
        if (const Problem &problem = m_problems[row]; problem.fix) {
            addButton(static_cast<int>(row), qtText(problem.fix->title), [this, problem] {
                m_workspace.selection.requestFix(problem.location.header, *problem.fix);
            });
        }
    }
    fitRoom();
}

void ProblemsPanel::fitRoom()
{
    const bool isPane = m_room == Room::Pane;
    setSizePolicy(QSizePolicy::Preferred, isPane ? QSizePolicy::Ignored : QSizePolicy::Maximum);
    setVisible(isPane || !m_problems.empty());
    updateGeometry();
}

void ProblemsPanel::goTo(const QModelIndex &index)
{
    const Problem problem = m_problems[index.row()];
    if (problem.place().line > 0) {
        m_workspace.selection.pickPlace(problem.place());
    }
    problem.pickIn(m_workspace.selection);
    if (m_workspace.debugging().isActive()) {
        debug(index);
    }
}

void ProblemsPanel::debug(const QModelIndex &index)
{
    if (const Finding *finding = findingOf(m_problems[index.row()], m_workspace.runs)) {
        m_workspace.debugging().perform(moves::ToFinding{*finding});
    }
}

} // namespace warpglass::ui
