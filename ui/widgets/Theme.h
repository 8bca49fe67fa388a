#pragma once

#include "core/model/Compilation.h"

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

/// `background` with a share of `foreground` mixed in.
QColor blend(const QColor &background, const QColor &foreground, float share);

/// The background for a value that is `share` of the greatest. It departs ever more from the palette's base,
/// so that it reads in grey too.
QColor heatColor(const QPalette &palette, double share);

/// Near black or white, whichever can be read on `background`.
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
