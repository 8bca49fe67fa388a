#include "ui/widgets/Theme.h"

#include "ui/widgets/FlatStyle.h"

#include <QApplication>
#include <QFontDatabase>
#include <QToolTip>

#include <cmath>

namespace warpglass::ui {
namespace {

constexpr double smallestPointSize = 10.5;

const Colors lightColors{.border = 0xd5d9e0,
                         .accent = 0x1f62d6,
                         .success = 0x0b7a6b,
                         .warning = 0x9a6200,
                         .error = 0xc4321c,
                         .muted = 0x606a78,
                         .keyword = 0x1f55bd,
                         .builtin = 0x8a2fb8,
                         .number = 0xa8500a,
                         .string = 0x0b7a6b,
                         .comment = 0x66707d,
                         .directive = 0x8c5a12};

const Colors darkColors{.border = 0x3a404b,
                        .accent = 0x6ea8ff,
                        .success = 0x4fd1bb,
                        .warning = 0xf0bb54,
                        .error = 0xff8a73,
                        .muted = 0x9ba5b4,
                        .keyword = 0x7fb2ff,
                        .builtin = 0xd9a0ff,
                        .number = 0xf5b078,
                        .string = 0x6fd9c4,
                        .comment = 0x939dac,
                        .directive = 0xe3c37a};

bool isDark(const QPalette &palette)
{
    return palette.color(QPalette::Window).lightness() < palette.color(QPalette::WindowText).lightness();
}

QPalette paletteFor(bool dark)
{
    const Colors &colors = dark ? darkColors : lightColors;
    const QColor window = dark ? 0x23272f : 0xf3f5f8;
    const QColor base = dark ? 0x191c22 : 0xffffff;
    const QColor text = dark ? 0xe6e9ef : 0x1b2230;

    QPalette palette(dark ? QColor(0x2f343e) : base, window);
    palette.setColor(QPalette::Base, base);
    palette.setColor(QPalette::AlternateBase, blend(base, window, 0.6F));
    palette.setColor(QPalette::ToolTipBase, base);
    palette.setColor(QPalette::Mid, colors.border);
    palette.setColor(QPalette::Highlight, colors.accent);
    palette.setColor(QPalette::HighlightedText, base);
    palette.setColor(QPalette::Link, colors.accent);
    palette.setColor(QPalette::PlaceholderText, colors.muted);
    for (const auto role :
         {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, text);
        palette.setColor(QPalette::Disabled, role, blend(window, text, 0.4F));
    }
    return palette;
}

} // namespace

Tone toneOf(Severity severity)
{
    if (severity == Severity::Note) {
        return Tone::Info;
    }
    return severity == Severity::Error ? Tone::Error : Tone::Warning;
}

const Colors &Colors::of(const QPalette &palette)
{
    return isDark(palette) ? darkColors : lightColors;
}

QColor Colors::tone(Tone tone) const
{
    switch (tone) {
    case Tone::Info:
        return accent;
    case Tone::Success:
        return success;
    case Tone::Warning:
        return warning;
    case Tone::Error:
        return error;
    case Tone::Neutral:
        break;
    }
    return muted;
}

QColor blend(const QColor &background, const QColor &foreground, float share)
{
    return QColor::fromRgbF(std::lerp(background.redF(), foreground.redF(), share),
                            std::lerp(background.greenF(), foreground.greenF(), share),
                            std::lerp(background.blueF(), foreground.blueF(), share));
}

QColor heatColor(const QPalette &palette, double share)
{
    using Stops = std::array<QRgb, 4>;
    const Stops stops = isDark(palette) ? Stops{0x3b3026, 0x80491f, 0xdb8428, 0xffdf80}
                                        : Stops{0xfff3d1, 0xffc966, 0xee7a2b, 0x9c2a14};
    const double along = std::clamp(share, 0.0, 1.0) * (stops.size() - 1);
    const std::size_t below = std::min(static_cast<std::size_t>(along), stops.size() - 2);
    return blend(stops[below], stops[below + 1], static_cast<float>(along - static_cast<double>(below)));
}

QColor textColorOn(const QColor &background)
{
    const double brightness =
        0.299 * background.redF() + 0.587 * background.greenF() + 0.114 * background.blueF();
    return brightness > 0.52 ? QColor(0x11151c) : QColor(Qt::white);
}

QFont codeFont()
{
    QFont font;
    font.setFamilies({"DejaVu Sans Mono", QFontDatabase::systemFont(QFontDatabase::FixedFont).family()});
    return font;
}

QFont boldFont()
{
    QFont font;
    font.setBold(true);
    return font;
}

Theme::Theme()
    : m_systemIsDark(isDark(QApplication::palette()))
    , m_systemFont(QApplication::font())
{
    QApplication::setStyle(new FlatStyle);
}

void Theme::setAppearance(Appearance appearance) const
{
    const bool dark = appearance == Appearance::System ? m_systemIsDark : appearance == Appearance::Dark;
    QApplication::setPalette(paletteFor(dark));
    QToolTip::setPalette(QApplication::palette());
}

void Theme::setZoom(int steps) const
{
    QFont font = m_systemFont;
    font.setPointSizeF(std::max(font.pointSizeF(), smallestPointSize) * (1 + steps / 10.0));
    QApplication::setFont(font);
    QToolTip::setFont(font);
}

} // namespace warpglass::ui
