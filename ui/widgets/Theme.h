#pragma once

#include "core/model/Compilation.h"
#include "core/pictures/Palette.h"

#include <QColor>
#include <QFont>
#include <QPalette>

namespace warpglass::ui {

enum class Appearance { System, Light, Dark };

/// What a message or a mark means. Each tone has a shape of its own too, so colour never stands alone.
enum class Tone { Neutral, Info, Success, Warning, Error };

Tone toneOf(Severity severity);

/// The colours that QPalette has no role for.
struct Colors
{
    QColor border;
    QColor accent;
    QColor success;
    QColor warning;
    QColor error;
    QColor muted;

    QColor keyword;
    QColor builtin; ///< What CUDA adds to C++.
    QColor number;
    QColor string;
    QColor comment;
    QColor directive;

    /// The light or the dark set, whichever can be read on the palette.
    static const Colors &of(const QPalette &palette);

    QColor tone(Tone tone) const;
};

inline QColor qtColor(pictures::Color color)
{
    return {color.rgb};
}

/// The light or the dark one, whichever can be read on Qt's.
const pictures::Palette &paletteOf(const QPalette &palette);

/// `background` with a share of `foreground` mixed in.
QColor blend(const QColor &background, const QColor &foreground, float share);

// As in core/pictures/Palette.h, for Qt's colours.
QColor heatColor(const QPalette &palette, double share);
QColor textColorOn(const QColor &background);

/// Names only a family, so a widget that is given it still follows the window's text size.
QFont codeFont();

/// Names only a weight, for the same reason.
QFont boldFont();

/// Gives the application its style, palette and text size.
class Theme
{
public:
    static constexpr int smallestZoom = -2;
    static constexpr int largestZoom = 10;

    /// Notes how the system looks, so make it before anything else changes that.
    Theme();

    void setAppearance(Appearance appearance) const;

    /// Each step adds a tenth to the size of all text.
    void setZoom(int steps) const;

private:
    bool m_systemIsDark;
    QFont m_systemFont;
};

} // namespace warpglass::ui
