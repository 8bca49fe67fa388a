#pragma once

#include "ui/widgets/Theme.h"

#include <QIcon>

namespace warpglass::ui {

/// Each has a file in resources/icons, of which only the shape counts, not the colour.
enum class Glyph {
    Run,
    Stop,
    Bug,
    StepBack,
    StepOver,
    StepInto,
    StepOut,
    Book,
    Chip,
    Open,
    Save,
    Import,
    Export,
    Search,
    Add,
    Remove,
    Close,
    More,
    ChevronDown,
    ChevronUp,
    Tick,
    Check,
    Info,
    Warning,
    Error,
};

/// Draws a glyph into a square, sharp at any size.
void paintGlyph(QPainter &painter, Glyph glyph, const QRectF &square, const QColor &color);

/// The shape that stands for a tone.
Glyph glyphOf(Tone tone);

/// Icons take their colour from the application's palette each time that they are drawn.
QIcon icon(Glyph glyph);
QIcon icon(Tone tone);

/// A block of threads with one warp lit.
QIcon applicationIcon();

} // namespace warpglass::ui
