#include "ui/widgets/Controls.h"

#include "core/base/Wording.h"
#include "ui/widgets/Theme.h"

#include <QPainter>
#include <QRegularExpression>

namespace warpglass::ui {

namespace {

QBoxLayout *filled(QBoxLayout *layout, std::initializer_list<BoxItem> items, int spacing)
{
    layout->setSpacing(spacing);
    for (const auto &[content, stretch] : items) {
        if (auto *widget = qobject_cast<QWidget *>(content)) {
            layout->addWidget(widget, stretch);
        } else if (auto *inner = qobject_cast<QLayout *>(content)) {
            layout->addLayout(inner, stretch);
        } else {
            layout->addStretch();
        }
    }
    return layout;
}

struct EventWatcher : QObject
{
    bool eventFilter(QObject * /*watched*/, QEvent *event) override
    {
        if (types.contains(event->type())) {
            react();
        }
        return false;
    }

    QList<QEvent::Type> types;
    std::function<void()> react;
};

} // namespace

QString extentText(const Buffer &buffer)
{
    if (buffer.shape.size() < 2) {
        return qtText(countText(buffer.count(), "element"));
    }
    return QObject::tr("%1 elements").arg(shapeText(buffer).replace(", ", " × "));
}

QString shapeText(const Buffer &buffer)
{
    QStringList extents;
    for (const std::size_t extent : buffer.shape.empty() ? std::vector{buffer.count()} : buffer.shape) {
        extents.append(QString::number(extent));
    }
    return extents.join(", ");
}

QString plainToolTip(const QString &text)
{
    return text.isEmpty() ? text : "<p style='white-space: pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

QString richMessage(const QString &message)
{
    static const QRegularExpression code("`([^`\n]+)`");
    return "<div style='white-space: pre-wrap'>"
           + message.toHtmlEscaped().replace(code, "<span style='font-family: \"" + codeFont().family()
                                                       + "\", monospace'>\\1</span>")
           + "</div>";
}

QString withoutMnemonic(QString text)
{
    return text.replace('&', "&&");
}

QLabel *plainLabel(const QString &text)
{
    auto *label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    return label;
}

QLabel *mutedLabel(const QString &text)
{
    QLabel *label = plainLabel(text);
    label->setForegroundRole(QPalette::PlaceholderText);
    return label;
}

QLabel *noteLabel(const QString &text)
{
    QLabel *label = mutedLabel(text);
    label->setWordWrap(true);
    return label;
}

QLabel *headingLabel(const QString &text)
{
    QLabel *label = plainLabel(text);
    label->setFont(boldFont());
    return label;
}

QLineEdit *textField(const QString &name, const QString &example, const QString &toolTip)
{
    auto *field = named<QLineEdit>(name);
    field->setPlaceholderText(example.isEmpty() ? name : example);
    field->setToolTip(plainToolTip(toolTip));
    return field;
}

QComboBox *shrinkingComboBox(const QString &name, int leastCharacters)
{
    auto *box = named<QComboBox>(name);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMinimumContentsLength(leastCharacters);
    return box;
}

QBoxLayout *boxRow(std::initializer_list<BoxItem> items, int spacing)
{
    return filled(new QHBoxLayout, items, spacing);
}

QBoxLayout *boxColumn(std::initializer_list<BoxItem> items, int spacing)
{
    return filled(new QVBoxLayout, items, spacing);
}

QBoxLayout *flushRow(QWidget *parent, std::initializer_list<BoxItem> items, int spacing)
{
    QBoxLayout *layout = filled(new QHBoxLayout(parent), items, spacing);
    layout->setContentsMargins({});
    return layout;
}

QBoxLayout *flushColumn(QWidget *parent, std::initializer_list<BoxItem> items, int spacing)
{
    QBoxLayout *layout = filled(new QVBoxLayout(parent), items, spacing);
    layout->setContentsMargins({});
    return layout;
}

QToolButton *iconButton(Glyph glyph, const QString &name)
{
    auto *button = named<QToolButton>(name);
    button->setIcon(icon(glyph));
    button->setIconSize({18, 18});
    button->setToolTip(plainToolTip(name));
    button->setAutoRaise(true);
    button->setPopupMode(QToolButton::InstantPopup);
    button->setFocusPolicy(Qt::TabFocus);
    return button;
}

void onEvents(QWidget *widget, const QList<QEvent::Type> &types, const std::function<void()> &react)
{
    auto *watcher = new EventWatcher;
    watcher->types = types;
    watcher->react = react;
    watcher->setParent(widget);
    widget->installEventFilter(watcher);
}

ElidedLabel::ElidedLabel(const QString &text)
{
    setTextFormat(Qt::PlainText);
    setText(text);
    setForegroundRole(QPalette::PlaceholderText);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
}

bool ElidedLabel::event(QEvent *event)
{
    if (event->type() == QEvent::ToolTip) {
        setToolTip(fontMetrics().horizontalAdvance(text()) > width() ? plainToolTip(text()) : QString());
    }
    return QLabel::event(event);
}

void ElidedLabel::paintEvent(QPaintEvent * /*event*/)
{
    const QRect area = contentsRect();
    QPainter(this).drawText(area, static_cast<int>(alignment()),
                            fontMetrics().elidedText(text(), Qt::ElideRight, area.width()));
}

} // namespace warpglass::ui
