#include "ui/counters/CountersTable.h"

#include "ui/widgets/Icons.h"

#include <QHeaderView>
#include <QPainter>
#include <QScrollBar>
#include <QStyledItemDelegate>

namespace warpglass::ui {
namespace {

/// Titles end where their numbers do, and take far less room than the style would give them.
class NarrowHeader : public QHeaderView
{
public:
    NarrowHeader()
        : QHeaderView(Qt::Horizontal)
    {}

protected:
    QSize sectionSizeFromContents(int section) const override
    {
        const QSize title = fontMetrics().size(0, model()->headerData(section, orientation()).toString());
        return title + QSize(arrowSize + 8, 6);
    }

    void paintSection(QPainter *painter, const QRect &rect, int section) const override
    {
        const bool isSorted = section == sortIndicatorSection();
        const QColor foreground = palette().color(isSorted ? QPalette::Highlight : QPalette::WindowText);
        painter->fillRect(rect, palette().window());
        painter->fillRect(rect.left(), rect.bottom(), rect.width(), 1, palette().mid());
        painter->setPen(foreground);
        QRect title;
        painter->drawText(rect.adjusted(0, 0, -3, -3), Qt::AlignRight | Qt::AlignBottom,
                          model()->headerData(section, orientation()).toString(), &title);
        if (isSorted) {
            paintGlyph(*painter,
                       sortIndicatorOrder() == Qt::AscendingOrder ? Glyph::ChevronUp : Glyph::ChevronDown,
                       QRect(title.left() - arrowSize - 2, title.bottom() - arrowSize, arrowSize, arrowSize),
                       foreground);
        }
    }

private:
    static constexpr int arrowSize = 12;
};

/// The first digits of a number would pass for a smaller one.
class WholeNumberDelegate : public QStyledItemDelegate
{
public:
    explicit WholeNumberDelegate(QTableView *table)
        : QStyledItemDelegate(table)
        , m_table(*table)
    {}

    void paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const override
    {
        QStyleOptionViewItem cell = option;
        initStyleOption(&cell, index);
        if (cell.rect.right() > m_table.viewport()->width()) {
            cell.text = "…";
            cell.displayAlignment = Qt::AlignLeft | Qt::AlignVCenter;
        }
        m_table.style()->drawControl(QStyle::CE_ItemViewItem, &cell, painter, &m_table);
    }

private:
    const QTableView &m_table;
};

} // namespace

CountersTable::CountersTable()
{
    setFrameShape(QFrame::NoFrame);
    setShowGrid(false);
    setAlternatingRowColors(true);
    setTabKeyNavigation(false);
    setCornerButtonEnabled(false);
    setSelectionBehavior(QAbstractItemView::SelectRows);
    setSelectionMode(QAbstractItemView::SingleSelection);
    setItemDelegate(new WholeNumberDelegate(this));
    verticalHeader()->hide();
    verticalHeader()->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
    verticalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    setHorizontalHeader(new NarrowHeader);
    horizontalHeader()->setSectionsClickable(true);
    horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    horizontalHeader()->setSortIndicatorShown(true);
}

void CountersTable::scrollContentsBy(int dx, int dy)
{
    QTableView::scrollContentsBy(dx, dy);
    verticalHeader()->setVisible(horizontalScrollBar()->value() > 0);
    viewport()->update();
}

} // namespace warpglass::ui
