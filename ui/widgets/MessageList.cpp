#include "ui/widgets/MessageList.h"

#include "ui/widgets/Controls.h"

#include <QKeyEvent>
#include <QPainter>
#include <QPushButton>
#include <QStaticText>
#include <QStyledItemDelegate>
#include <QtMath>

namespace warpglass::ui {
namespace {

constexpr int padding = 3;
constexpr int textFlags = Qt::AlignLeft | Qt::AlignTop | Qt::TextWordWrap;

class WrappingDelegate : public QStyledItemDelegate
{
public:
    explicit WrappingDelegate(QListView *list)
        : QStyledItemDelegate(list)
        , m_list(*list)
    {}

    QSize sizeHint(const QStyleOptionViewItem &option, const QModelIndex &index) const override
    {
        // Room for the scroll bar is always left, so that its coming does not wrap the text anew.
        const int width = m_list.maximumViewportSize().width();
        const QRect area = textArea(option.fontMetrics, {0, 0, width, 0}, index);
        const int textHeight = qCeil(textOf(option, index, area.width()).size().height());
        return {area.right() + buttonSize(index).width(),
                std::max(textHeight, buttonSize(index).height()) + 2 * padding};
    }

    void updateEditorGeometry(QWidget *button, const QStyleOptionViewItem &option,
                              const QModelIndex &index) const override
    {
        const QRect row(0, option.rect.top(), m_list.maximumViewportSize().width(), 0);
        button->setGeometry(
            {textArea(option.fontMetrics, row, index).topRight() + QPoint(padding, 0), buttonSize(index)});
    }

    void paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const override
    {
        const QPalette &palette = option.palette;
        painter->save();
        if (option.state.testFlag(QStyle::State_Selected)) {
            const bool hasFocus = option.state.testFlag(QStyle::State_HasFocus);
            painter->fillRect(option.rect, blend(palette.window().color(), palette.highlight().color(),
                                                 hasFocus ? 0.26F : 0.14F));
        }
        const int size = option.fontMetrics.height();
        const QRect glyph(option.rect.left() + 2 * padding, option.rect.top() + padding, size, size);
        index.data(Qt::DecorationRole).value<QIcon>().paint(painter, glyph);
        QRect row = option.rect;
        row.setWidth(m_list.maximumViewportSize().width());
        painter->setPen(palette.text().color());
        const QRect area = textArea(option.fontMetrics, row, index);
        painter->setFont(option.font);
        painter->drawStaticText(area.topLeft(), textOf(option, index, area.width()));
        painter->restore();
    }

private:
    static QStaticText textOf(const QStyleOptionViewItem &option, const QModelIndex &index, int width)
    {
        const QString explanation = index.data(Qt::AccessibleDescriptionRole).toString();
        QStaticText text(richMessage((index.data().toString() + '\n' + explanation).trimmed()));
        text.setTextFormat(Qt::RichText);
        text.setTextWidth(width);
        text.prepare({}, option.font);
        return text;
    }

    QRect textArea(const QFontMetrics &metrics, const QRect &row, const QModelIndex &index) const
    {
        const int scrollBar = m_list.style()->pixelMetric(QStyle::PM_ScrollBarExtent);
        return row.adjusted(metrics.height() + 4 * padding, padding,
                            -scrollBar - padding - buttonSize(index).width(), 0);
    }

    QSize buttonSize(const QModelIndex &index) const
    {
        const QWidget *button = m_list.indexWidget(index);
        return button != nullptr ? button->sizeHint() : QSize(0, 0);
    }

    const QListView &m_list;
};

} // namespace

MessageList::MessageList()
{
    setModel(&m_model);
    setItemDelegate(new WrappingDelegate(this));
    setFrameShape(QFrame::NoFrame);
    setResizeMode(QListView::Adjust);
    setWordWrap(true);
    setVerticalScrollMode(QListView::ScrollPerPixel);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    viewport()->setBackgroundRole(QPalette::Window);
    connect(this, &QListView::clicked, this, [this](const QModelIndex &index) { emit picked(index.row()); });
}

void MessageList::setMessages(const QList<Message> &messages)
{
    viewport()->setCursor(messages.isEmpty() ? Qt::ArrowCursor : Qt::PointingHandCursor);
    m_model.clear();
    for (const Message &message : messages) {
        auto *item = new QStandardItem(icon(message.tone), message.text.simplified());
        item->setEditable(false);
        item->setAccessibleDescription(message.explanation);
        m_model.appendRow(item);
    }
}

void MessageList::addButton(int row, const QString &label, const std::function<void()> &action)
{
    auto *button = new QPushButton(withoutMnemonic(label));
    connect(button, &QPushButton::clicked, this, action);
    setIndexWidget(m_model.index(row, 0), button);
    doItemsLayout();
}

void MessageList::setEmptyText(const QString &text)
{
    m_emptyText = text;
    viewport()->update();
}

void MessageList::paintEvent(QPaintEvent *event)
{
    QListView::paintEvent(event);
    if (m_model.rowCount() == 0) {
        QPainter painter(viewport());
        painter.setPen(palette().placeholderText().color());
        painter.drawText(viewport()->rect().adjusted(2 * padding, padding, -padding, 0), textFlags,
                         m_emptyText);
    }
}

void MessageList::keyPressEvent(QKeyEvent *event)
{
    const QModelIndex before = currentIndex();
    QListView::keyPressEvent(event);
    if (currentIndex().isValid() && (currentIndex() != before || event->key() == Qt::Key_Space)) {
        emit picked(currentIndex().row());
    }
}

} // namespace warpglass::ui
