#include "ui/tune/Parts.h"

#include "ui/widgets/Controls.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QScrollArea>
#include <QStyledItemDelegate>
#include <QTreeView>

namespace warpglass::ui {
namespace {

/// Keeps the figures of neighbouring columns apart.
class RoomyCells : public QStyledItemDelegate
{
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem &option, const QModelIndex &index) const override
    {
        return QStyledItemDelegate::sizeHint(option, index) + QSize(option.fontMetrics.height() / 2, 0);
    }
};

} // namespace

QLabel *paragraph()
{
    QLabel *label = plainLabel();
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    return label;
}

void setParagraph(QLabel &label, const QString &text)
{
    label.setText(text);
    label.setVisible(!text.isEmpty());
}

QWidget *scrollingColumn(const QList<QWidget *> &widgets)
{
    auto *content = new QWidget;
    auto *column = new QVBoxLayout(content);
    column->setContentsMargins(2, 0, 4, 0);
    column->setSpacing(5);
    for (QWidget *widget : widgets) {
        column->addWidget(widget);
    }
    column->addStretch();
    auto *area = new QScrollArea;
    area->setWidget(content);
    area->setWidgetResizable(true);
    area->setFrameShape(QFrame::NoFrame);
    area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    area->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    return area;
}

QTreeView *figureTable(const QString &name)
{
    auto *table = named<QTreeView>(name);
    table->setItemDelegate(new RoomyCells(table));
    table->setRootIsDecorated(false);
    table->setFrameShape(QFrame::NoFrame);
    table->setUniformRowHeights(true);
    table->setAlternatingRowColors(true);
    table->setEditTriggers(QAbstractItemView::NoEditTriggers);
    table->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    table->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    table->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    table->header()->setResizeContentsPrecision(0);
    table->header()->setSectionsMovable(false);
    return table;
}

} // namespace warpglass::ui
