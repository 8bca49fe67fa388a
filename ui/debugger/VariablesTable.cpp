#include "ui/debugger/VariablesTable.h"

#include "ui/document/DebugSession.h"
#include "ui/widgets/Controls.h"

#include <QApplication>
#include <QHeaderView>
#include <QPainter>
#include <QScrollBar>

namespace warpglass::ui {

VariablesTable::VariablesTable(DebugSession &debugging)
    : m_debugging(debugging)
    , m_title(headingLabel(tr("Variables")))
{
    m_title->setParent(this);
    m_title->setFont(boldFont().resolve(QFont(QApplication::font().family())));
    setAccessibleName(tr("Variables"));
    setModel(&m_model);
    setFont(codeFont());
    setFrameShape(QFrame::NoFrame);
    setSelectionMode(SingleSelection);
    setTabKeyNavigation(false);
    setCornerButtonEnabled(false);
    setWordWrap(false);
    for (QHeaderView *header : {horizontalHeader(), verticalHeader()}) {
        header->setFont(codeFont());
        header->setHighlightSections(false);
        header->setMinimumSectionSize(1);
    }
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    connect(verticalHeader(), &QHeaderView::sectionClicked, this, &VariablesTable::toggleRow);
    connect(horizontalHeader(), &QHeaderView::sectionClicked, &m_debugging, &DebugSession::pickLane);
    connect(this, &QTableView::activated, this, [this](const QModelIndex &index) { toggleRow(index.row()); });
    connect(&debugging, &DebugSession::stopped, this, &VariablesTable::refresh);
    connect(&debugging, &DebugSession::activeChanged, this, &VariablesTable::refresh);
}

/// The table keeps its place through a step.
void VariablesTable::refresh()
{
    const client::DebugStop *stop = m_debugging.stop();
    const client::DebugStop *earlier = m_debugging.earlierStop();
    const QPoint scrolled(horizontalScrollBar()->value(), verticalScrollBar()->value());
    const QPoint current(currentIndex().column(), currentIndex().row());
    m_model.setView(stop != nullptr ? stop->view : DebugView(),
                    earlier != nullptr ? &earlier->view : nullptr);
    fitColumns();
    selectionModel()->setCurrentIndex(m_model.index(current.y(), current.x()), QItemSelectionModel::NoUpdate);
    updateGeometries();
    horizontalScrollBar()->setValue(scrolled.x());
    if (m_model.columnCount() > 0 && std::exchange(m_revealed, stop->view.picked) != stop->view.picked) {
        scrollTo(m_model.index(0, static_cast<int>(m_revealed.lane())));
    }
    verticalScrollBar()->setValue(scrolled.y());
}

/// Numbers get the room that they need. Pointers and the summaries of structs make do with that, or with
/// enough to be recognised.
void VariablesTable::fitColumns()
{
    constexpr std::size_t mostForSummary = 10;
    std::size_t characters = 4;
    for (int row = 0; row < m_model.rowCount(); ++row) {
        const VariableView &variable = m_model.variableAt(row);
        for (const LaneValue &value : variable.values) {
            characters = std::max(characters, variable.hasParts ? std::min(value.text.size(), mostForSummary)
                                                                : value.text.size());
        }
    }
    horizontalHeader()->setDefaultSectionSize(
        fontMetrics().horizontalAdvance('0') * static_cast<int>(characters) + 12);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 4);
}

void VariablesTable::toggleRow(int row)
{
    if (const VariableView &variable = m_model.variableAt(row); variable.hasParts) {
        m_debugging.toggleExpanded(std::string(variable.path));
    }
}

/// The title has the corner between the headers.
void VariablesTable::updateGeometries()
{
    QTableView::updateGeometries();
    m_title->setGeometry(0, 0, verticalHeader()->width(), horizontalHeader()->height());
    m_title->raise();
}

void VariablesTable::paintEvent(QPaintEvent *event)
{
    QTableView::paintEvent(event);
    if (m_model.rowCount() == 0 && m_debugging.stop() != nullptr) {
        QPainter painter(viewport());
        painter.setFont(window()->font());
        painter.setPen(palette().placeholderText().color());
        painter.drawText(viewport()->rect(), Qt::AlignCenter | Qt::TextWordWrap,
                         tr("This warp is not running, so it has no variables. Step back to see them."));
    }
}

} // namespace warpglass::ui
