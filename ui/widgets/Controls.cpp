#include "ui/widgets/Controls.h"

#include "core/base/Wording.h"
#include "ui/widgets/Theme.h"

#include <QEvent>
#include <QPainter>
#include <QRegularExpression>

namespace warpglass::ui {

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

QLabel *headingLabel(const QString &text)
{
    QLabel *label = plainLabel(text);
    label->setFont(boldFont());
    return label;
}

QLineEdit *textField(const QString &name, const QString &example, const QString &toolTip)
{
    auto *field = new QLineEdit;
    field->setAccessibleName(name);
    field->setPlaceholderText(example.isEmpty() ? name : example);
    field->setToolTip(plainToolTip(toolTip));
    return field;
}

QBoxLayout *flushRow(QWidget *parent)
{
    auto *layout = new QHBoxLayout(parent);
    layout->setContentsMargins({});
    return layout;
}

QBoxLayout *flushColumn(QWidget *parent)
{
    QBoxLayout *layout = flushRow(parent);
    layout->setDirection(QBoxLayout::TopToBottom);
    return layout;
}

QToolButton *iconButton(Glyph glyph, const QString &name)
{
    auto *button = new QToolButton;
    button->setIcon(icon(glyph));
    button->setIconSize({18, 18});
    button->setToolTip(plainToolTip(name));
    button->setAccessibleName(name);
    button->setAutoRaise(true);
    button->setPopupMode(QToolButton::InstantPopup);
    button->setFocusPolicy(Qt::TabFocus);
    return button;
}

ElidedLabel::ElidedLabel()
{
    setTextFormat(Qt::PlainText);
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
