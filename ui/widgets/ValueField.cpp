#include "ui/widgets/ValueField.h"

#include "ui/widgets/Controls.h"

#include <QKeyEvent>
#include <QPainter>
#include <QToolTip>

namespace warpglass::ui {

ValueField::ValueField(const QString &name)
{
    setAccessibleName(name);
    setFont(codeFont());
    setAcceptDrops(false);
    setMaxLength(std::numeric_limits<int>::max());
    connect(this, &QLineEdit::textEdited, this,
            [this](const QString &text) { emit valueEdited(text.trimmed().toStdString()); });
}

void ValueField::showValue(const std::string &entered, const std::string &fallback)
{
    if (text().trimmed() != qtText(entered)) {
        setText(qtText(entered));
        setCursorPosition(0);
    }
    setPlaceholderText(qtText(fallback));
}

QSize ValueField::sizeHint() const
{
    return {fontMetrics().averageCharWidth() * 10, QLineEdit::sizeHint().height()};
}

bool ValueField::event(QEvent *event)
{
    constexpr qsizetype longestTip = 1000;
    if (event->type() == QEvent::ShortcutOverride) {
        const auto *key = static_cast<QKeyEvent *>(event);
        if (key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo)) {
            return false; // The window's history undoes typing here too.
        }
    }
    if (event->type() == QEvent::ToolTip) {
        const QString shown = text().isEmpty() ? placeholderText() : text();
        if (fontMetrics().horizontalAdvance(shown) > contentsRect().width() - 12) {
            QToolTip::showText(static_cast<QHelpEvent *>(event)->globalPos(),
                               plainToolTip(shown.left(longestTip)), this);
            return true;
        }
    }
    return QLineEdit::event(event);
}

void ValueField::keyPressEvent(QKeyEvent *event)
{
    if (text().isEmpty() && event->key() == Qt::Key_Right) {
        setFocus();
        setText(placeholderText());
        emit textEdited(placeholderText());
    } else {
        QLineEdit::keyPressEvent(event);
    }
}

void ValueField::paintEvent(QPaintEvent *event)
{
    QLineEdit::paintEvent(event);
    if (!text().isEmpty() || placeholderText().isEmpty()) {
        return;
    }
    QFont small(window()->font().family());
    small.setPointSizeF(font().pointSizeF() * 0.8);
    const QString tag = tr("default");
    const QRect room = rect().adjusted(fontMetrics().horizontalAdvance(placeholderText()) + 14, 0, -8, 0);
    if (QFontMetrics(small).horizontalAdvance(tag) <= room.width()) {
        QPainter painter(this);
        painter.setFont(small);
        painter.setPen(palette().placeholderText().color());
        painter.drawText(room, Qt::AlignRight | Qt::AlignVCenter, tag);
    }
}

} // namespace warpglass::ui
