#include "ui/widgets/FlatStyle.h"

#include "ui/widgets/Icons.h"
#include "ui/widgets/Theme.h"

#include <QPainter>
#include <QStyleOption>
#include <QWidget>

namespace warpglass::ui {
namespace {

constexpr const char *primaryProperty = "primary";
constexpr int cornerRadius = 5;
constexpr int toolPadding = 10;

bool has(const QStyleOption &option, QStyle::State state)
{
    return option.state.testAnyFlags(state);
}

bool isPrimary(const QStyleOption &option, const QWidget *widget)
{
    return widget && widget->property(primaryProperty).toBool() && has(option, QStyle::State_Enabled);
}

void drawBox(QPainter *painter, const QRect &rect, const QColor &fill, const QColor &outline,
             int radius = cornerRadius)
{
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(outline);
    painter->setBrush(fill);
    painter->drawRoundedRect(QRectF(rect).adjusted(0.5, 0.5, -0.5, -0.5), radius, radius);
    painter->restore();
}

QColor outlineOf(const QStyleOption &option)
{
    return option.palette.color(has(option, QStyle::State_HasFocus) ? QPalette::Highlight : QPalette::Mid);
}

/// A button's background, darker under the pointer and darker still while pressed.
QColor withInteractionShade(const QStyleOption &option, const QColor &background)
{
    const bool hovered = has(option, QStyle::State_MouseOver) && has(option, QStyle::State_Enabled);
    const float hoverShare = hovered ? 0.07F : 0;
    return blend(background, option.palette.color(QPalette::Text),
                 has(option, QStyle::State_Sunken) ? 0.14F : hoverShare);
}

void drawToolPanel(const QStyleOption &option, QPainter *painter, bool primary)
{
    const QColor accent = option.palette.color(QPalette::Highlight);
    QColor background = option.palette.color(QPalette::Window);
    if (primary || has(option, QStyle::State_On)) {
        background = blend(background, accent, primary ? 1 : 0.16F);
    }
    const QColor fill = withInteractionShade(option, background);
    drawBox(painter, option.rect, fill, fill);
}

void drawTab(const QStyleOption &option, QPainter *painter)
{
    const bool selected = has(option, QStyle::State_Selected);
    if (selected || has(option, QStyle::State_MouseOver)) {
        const QRect underline(option.rect.left() + 4, option.rect.bottom() - 2, option.rect.width() - 8, 3);
        painter->fillRect(underline, option.palette.color(selected ? QPalette::Highlight : QPalette::Mid));
    }
}

void drawDivider(const QStyleOption &option, QPainter *painter)
{
    const QRect &rect = option.rect;
    const QRect line = rect.width() > rect.height() ? QRect(rect.left(), rect.center().y(), rect.width(), 1)
                                                    : QRect(rect.center().x(), rect.top(), 1, rect.height());
    painter->fillRect(line, option.palette.mid());
}

void drawPopup(const QStyleOption &option, QPainter *painter, bool isFilled)
{
    painter->save();
    painter->setPen(blend(option.palette.mid().color(), option.palette.text().color(), 0.25F));
    painter->setBrush(isFilled ? option.palette.base() : QBrush());
    painter->drawRect(option.rect.adjusted(0, 0, -1, -1));
    painter->restore();
}

void drawMenuTitle(const QStyleOption &option, QPainter *painter)
{
    QColor background = option.palette.window().color();
    painter->fillRect(option.rect, background);
    if (has(option, QStyle::State_Selected)) {
        background = blend(background, option.palette.highlight().color(), 0.16F);
        drawBox(painter, option.rect, background, background);
    }
    painter->setPen(option.palette.windowText().color());
    painter->drawText(option.rect, Qt::AlignCenter | Qt::TextShowMnemonic,
                      qstyleoption_cast<const QStyleOptionMenuItem *>(&option)->text);
}

void drawCheckBox(const QStyleOption &option, QPainter *painter)
{
    const QPalette &palette = option.palette;
    const QColor accent =
        has(option, QStyle::State_Enabled) ? palette.highlight().color() : palette.text().color();
    constexpr int radius = 2; // Any rounder, and it would pass for a radio button.
    if (!has(option, QStyle::State_On)) {
        drawBox(painter, option.rect, palette.base().color(),
                has(option, QStyle::State_HasFocus) ? accent : palette.placeholderText().color(), radius);
        return;
    }
    drawBox(painter, option.rect, accent, accent, radius);
    paintGlyph(*painter, Glyph::Tick, option.rect, palette.highlightedText().color());
}

void drawChevron(const QStyleOption &option, QPainter *painter, const QRect &area,
                 Glyph glyph = Glyph::ChevronDown)
{
    QRect square(0, 0, 14, 14);
    square.moveCenter(area.center());
    paintGlyph(*painter, glyph, square, option.palette.color(QPalette::PlaceholderText));
}

} // namespace

FlatStyle::FlatStyle()
    : QProxyStyle("Fusion")
{}

void FlatStyle::makePrimary(QWidget *button)
{
    button->setProperty(primaryProperty, true);
    button->setFont(boldFont());
}

void FlatStyle::drawPrimitive(PrimitiveElement element, const QStyleOption *option, QPainter *painter,
                              const QWidget *widget) const
{
    const auto *frame = qstyleoption_cast<const QStyleOptionFrame *>(option);
    if (element == PE_PanelButtonCommand) {
        drawBox(painter, option->rect, withInteractionShade(*option, option->palette.button().color()),
                outlineOf(*option));
    } else if (element == PE_PanelButtonTool) {
        drawToolPanel(*option, painter, isPrimary(*option, widget));
    } else if (element == PE_PanelLineEdit && frame && frame->lineWidth > 0) {
        const QPalette::ColorRole background =
            has(*option, State_Enabled) ? QPalette::Base : QPalette::Window;
        drawBox(painter, option->rect, option->palette.color(background), outlineOf(*option));
    } else if (element == PE_IndicatorDockWidgetResizeHandle || element == PE_IndicatorToolBarSeparator) {
        drawDivider(*option, painter);
    } else if (element == PE_PanelMenu || element == PE_FrameMenu || element == PE_FrameDockWidget) {
        drawPopup(*option, painter, element == PE_PanelMenu);
    } else if (element == PE_IndicatorCheckBox) {
        drawCheckBox(*option, painter);
    } else if (element == PE_PanelScrollAreaCorner) {
        painter->fillRect(option->rect, option->palette.base());
    } else if (element != PE_FrameTabBarBase && element != PE_FrameStatusBarItem) {
        QProxyStyle::drawPrimitive(element, option, painter, widget);
    }
}

void FlatStyle::drawControl(ControlElement element, const QStyleOption *option, QPainter *painter,
                            const QWidget *widget) const
{
    const QRect &rect = option->rect;
    switch (element) {
    case CE_ToolBar:
    case CE_HeaderSection:
    case CE_HeaderEmptyArea:
        painter->fillRect(rect, option->palette.window());
        painter->fillRect(rect.left(), rect.bottom(), rect.width(), 1, option->palette.mid());
        break;
    case CE_MenuBarEmptyArea:
        painter->fillRect(rect, option->palette.window());
        break;
    case CE_MenuBarItem:
        drawMenuTitle(*option, painter);
        break;
    case CE_TabBarTabShape:
        drawTab(*option, painter);
        break;
    case CE_Splitter:
        drawDivider(*option, painter);
        break;
    case CE_ToolButtonLabel:
        drawToolLabel(*option, painter, widget);
        break;
    default:
        QProxyStyle::drawControl(element, option, painter, widget);
    }
}

void FlatStyle::drawToolLabel(const QStyleOption &option, QPainter *painter, const QWidget *widget) const
{
    QStyleOptionToolButton label = *qstyleoption_cast<const QStyleOptionToolButton *>(&option);
    if (label.toolButtonStyle == Qt::ToolButtonTextBesideIcon) {
        label.rect.adjust(toolPadding / 2, 0, 0, 0);
        label.text.prepend(QChar(0x2009)); // A thin space, to part it from the icon.
    }
    if (isPrimary(option, widget)) {
        label.palette.setBrush(QPalette::ButtonText, label.palette.highlightedText());
        label.icon = label.icon.pixmap(label.iconSize, widget->devicePixelRatio(), QIcon::Selected);
    }
    QProxyStyle::drawControl(CE_ToolButtonLabel, &label, painter, widget);
}

void FlatStyle::drawComplexControl(ComplexControl control, const QStyleOptionComplex *option,
                                   QPainter *painter, const QWidget *widget) const
{
    const auto *tool = qstyleoption_cast<const QStyleOptionToolButton *>(option);
    if (control == CC_ComboBox) {
        drawBox(painter, option->rect, option->palette.base().color(), outlineOf(*option));
        drawChevron(*option, painter, subControlRect(control, option, SC_ComboBoxArrow, widget));
    } else if (control == CC_SpinBox) {
        drawBox(painter, option->rect, option->palette.base().color(), outlineOf(*option));
        drawChevron(*option, painter, subControlRect(control, option, SC_SpinBoxUp, widget),
                    Glyph::ChevronUp);
        drawChevron(*option, painter, subControlRect(control, option, SC_SpinBoxDown, widget));
    } else if (control == CC_ScrollBar) {
        const QColor background = option->palette.base().color();
        const QColor slider =
            blend(background, option->palette.text().color(), has(*option, State_MouseOver) ? 0.45F : 0.25F);
        painter->fillRect(option->rect, background);
        const QRect handle = subControlRect(control, option, SC_ScrollBarSlider, widget);
        drawBox(painter, handle.adjusted(3, 3, -3, -3), slider, slider);
    } else if (tool) {
        QStyleOptionToolButton plain = *tool;
        plain.features.setFlag(QStyleOptionToolButton::HasMenu, false);
        if (isPrimary(plain, widget)) {
            plain.state.setFlag(State_AutoRaise, false).setFlag(State_Raised);
        }
        QProxyStyle::drawComplexControl(control, &plain, painter, widget);
    } else {
        QProxyStyle::drawComplexControl(control, option, painter, widget);
    }
}

QRect FlatStyle::subControlRect(ComplexControl control, const QStyleOptionComplex *option, SubControl part,
                                const QWidget *widget) const
{
    const auto *bar = qstyleoption_cast<const QStyleOptionSlider *>(option);
    if (control != CC_ScrollBar || !bar) {
        const QRect rect = QProxyStyle::subControlRect(control, option, part, widget);
        const bool isField = (control == CC_ComboBox && part == SC_ComboBoxEditField)
                             || (control == CC_SpinBox && part == SC_SpinBoxEditField);
        return isField ? rect.adjusted(4, 0, 0, 0) : rect;
    }
    // Scroll bars have no arrows, so the groove is all of the bar.
    const bool horizontal = bar->orientation == Qt::Horizontal;
    const int length = horizontal ? bar->rect.width() : bar->rect.height();
    const double shown = bar->pageStep / std::max(1.0, double(bar->maximum) - bar->minimum + bar->pageStep);
    const int size = std::min(length, std::max(int(shown * length), 32));
    const int start = sliderPositionFromValue(bar->minimum, bar->maximum, bar->sliderPosition, length - size);
    const auto span = [&](int from, int to) {
        return horizontal ? QRect(from, 0, to - from, bar->rect.height())
                          : QRect(0, from, bar->rect.width(), to - from);
    };
    switch (part) {
    case SC_ScrollBarGroove:
        return span(0, length);
    case SC_ScrollBarSubPage:
        return span(0, start);
    case SC_ScrollBarSlider:
        return span(start, start + size);
    case SC_ScrollBarAddPage:
        return span(start + size, length);
    default:
        return {};
    }
}

QRect FlatStyle::subElementRect(SubElement element, const QStyleOption *option, const QWidget *widget) const
{
    const QRect rect = QProxyStyle::subElementRect(element, option, widget);
    const auto *frame = qstyleoption_cast<const QStyleOptionFrame *>(option);
    return element == SE_LineEditContents && frame && frame->lineWidth > 0 ? rect.adjusted(4, 0, -2, 0)
                                                                           : rect;
}

QSize FlatStyle::sizeFromContents(ContentsType type, const QStyleOption *option, const QSize &contents,
                                  const QWidget *widget) const
{
    const QSize size = QProxyStyle::sizeFromContents(type, option, contents, widget);
    const QSize control(0, option ? option->fontMetrics.height() + 11 : 0);
    const auto *tool = qstyleoption_cast<const QStyleOptionToolButton *>(option);
    switch (type) {
    case CT_LineEdit:
    case CT_ComboBox:
    case CT_SpinBox:
    case CT_PushButton:
        return (size + QSize(12, 0)).expandedTo(control);
    case CT_ToolButton:
        return (size + QSize(tool && tool->toolButtonStyle != Qt::ToolButtonIconOnly ? toolPadding : 2, 0))
            .expandedTo(control);
    case CT_ItemViewItem:
    case CT_MenuItem:
        return size + QSize(0, 4);
    default:
        return size;
    }
}

int FlatStyle::pixelMetric(PixelMetric metric, const QStyleOption *option, const QWidget *widget) const
{
    switch (metric) {
    case PM_ScrollBarExtent:
        return 13;
    case PM_ToolBarItemSpacing:
    case PM_ToolBarItemMargin:
    case PM_SplitterWidth:
    case PM_DockWidgetSeparatorExtent:
        return 5;
    case PM_ToolBarSeparatorExtent:
        return 13;
    case PM_DockWidgetTitleMargin:
        return 8;
    case PM_DockWidgetFrameWidth:
    case PM_MenuPanelWidth:
        return 1;
    case PM_DockWidgetTitleBarButtonMargin:
        return 4;
    case PM_TabBarTabShiftVertical:
        return 0;
    default:
        return QProxyStyle::pixelMetric(metric, option, widget);
    }
}

QIcon FlatStyle::standardIcon(StandardPixmap which, const QStyleOption *option, const QWidget *widget) const
{
    switch (which) {
    case SP_TitleBarCloseButton:
    case SP_DockWidgetCloseButton:
        return icon(Glyph::Close);
    case SP_TitleBarNormalButton:
        return icon(Glyph::Import);
    case SP_ToolBarHorizontalExtensionButton:
        return icon(Glyph::ChevronDown);
    default:
        return QProxyStyle::standardIcon(which, option, widget);
    }
}

int FlatStyle::styleHint(StyleHint hint, const QStyleOption *option, const QWidget *widget,
                         QStyleHintReturn *returned) const
{
    switch (hint) {
    case SH_DialogButtonBox_ButtonsHaveIcons:
    case SH_DockWidget_ButtonsHaveFrame:
    case SH_EtchDisabledText:
    case SH_ComboBox_Popup:
    case SH_ComboBox_AllowWheelScrolling:
        return 0;
    default:
        return QProxyStyle::styleHint(hint, option, widget, returned);
    }
}

} // namespace warpglass::ui
