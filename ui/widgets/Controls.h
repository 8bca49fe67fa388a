#pragma once

#include "core/data/QtText.h"
#include "core/model/Buffer.h"
#include "ui/widgets/Icons.h"

#include <QBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QToolButton>

#include <string_view>

namespace warpglass::ui {

/// "1,024 elements" or "48 × 64 elements".
QString extentText(const Buffer &buffer);

/// The same as a fill takes it: "1024" or "48, 64".
QString shapeText(const Buffer &buffer);

/// A tooltip that shows any text as it is, and wraps.
QString plainToolTip(const QString &text);

/// A message as rich text: what stands between backticks is set as code, and all else stays as it is.
QString richMessage(const QString &message);

/// For menus, tabs and buttons, where an ampersand would otherwise mark a shortcut.
QString withoutMnemonic(QString text);

/// Labels that never take their text for HTML.
QLabel *plainLabel(const QString &text = {});
QLabel *mutedLabel(const QString &text = {});
QLabel *headingLabel(const QString &text);

/// `name` is what a screen reader says. The placeholder is the example, or without one the name.
QLineEdit *textField(const QString &name, const QString &example = {}, const QString &toolTip = {});

/// A box layout without margins, for a widget that lies inside another's.
QBoxLayout *flushRow(QWidget *parent);
QBoxLayout *flushColumn(QWidget *parent);

/// A flat button that the keyboard can reach. `name` is its tooltip and what a screen reader says.
QToolButton *iconButton(Glyph glyph, const QString &name);

/// One muted line that is cut short with an ellipsis where it does not fit, and then has a tooltip.
class ElidedLabel : public QLabel
{
public:
    ElidedLabel();

protected:
    bool event(QEvent *event) override;
    void paintEvent(QPaintEvent *event) override;
};

} // namespace warpglass::ui
