#pragma once

#include "core/data/QtText.h"
#include "core/model/Buffer.h"
#include "ui/widgets/Icons.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QEvent>
#include <QLabel>
#include <QLineEdit>
#include <QToolButton>

#include <functional>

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

/// A new widget. `name` is what a screen reader says.
template <class Widget>
Widget *named(const QString &name)
{
    auto *widget = new Widget;
    widget->setAccessibleName(name);
    return widget;
}

/// Labels that never take their text for HTML.
QLabel *plainLabel(const QString &text = {});
QLabel *mutedLabel(const QString &text = {});
QLabel *noteLabel(const QString &text = {}); ///< Muted, and it wraps.
QLabel *headingLabel(const QString &text);

/// `name` is what a screen reader says. The placeholder is the example, or without one the name.
QLineEdit *textField(const QString &name, const QString &example = {}, const QString &toolTip = {});

/// One that may be narrower than its longest item, down to about `leastCharacters`.
QComboBox *shrinkingComboBox(const QString &name, int leastCharacters);

/// One thing in a box layout, and its share of the spare room.
struct BoxItem
{
    BoxItem(QObject *widgetOrLayout, int share = 0)
        : content(widgetOrLayout)
        , stretch(share)
    {}

    QObject *content;
    int stretch;
};

/// Empty room that pushes its neighbours apart.
inline const BoxItem spacer(nullptr);

/// Box layouts. Without a spacing they take that of the layout around them, or the style's.
QBoxLayout *boxRow(std::initializer_list<BoxItem> items, int spacing = -1);
QBoxLayout *boxColumn(std::initializer_list<BoxItem> items, int spacing = -1);

/// The same as the layout of `parent` and without margins, for a widget that lies inside another's.
QBoxLayout *flushRow(QWidget *parent, std::initializer_list<BoxItem> items = {}, int spacing = -1);
QBoxLayout *flushColumn(QWidget *parent, std::initializer_list<BoxItem> items = {}, int spacing = -1);

/// A flat button that the keyboard can reach. `name` is its tooltip and what a screen reader says.
QToolButton *iconButton(Glyph glyph, const QString &name);

/// Calls `react` before the widget itself gets an event of these types, such as a change of its font.
/// Not for those that also come while it is being destroyed, such as Hide.
void onEvents(QWidget *widget, const QList<QEvent::Type> &types, const std::function<void()> &react);

/// One muted line that is cut short with an ellipsis where it does not fit, and then has a tooltip.
class ElidedLabel : public QLabel
{
public:
    explicit ElidedLabel(const QString &text = {});

protected:
    bool event(QEvent *event) override;
    void paintEvent(QPaintEvent *event) override;
};

} // namespace warpglass::ui
