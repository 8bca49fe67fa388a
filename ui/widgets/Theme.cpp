#include "ui/widgets/Theme.h"

#include "ui/widgets/FlatStyle.h"

#include <QApplication>
#include <QFontDatabase>
#include <QToolTip>

namespace warpglass::ui {
namespace {

constexpr double smallestPointSize = 10.5;

const Colors lightColors{.border = qtColor(pictures::lightPalette.border),
                         .accent = qtColor(pictures::lightPalette.accent),
                         .success = qtColor(pictures::lightPalette.success),
                         .warning = qtColor(pictures::lightPalette.warning),
                         .error = qtColor(pictures::lightPalette.error),
                         .muted = qtColor(pictures::lightPalette.muted),
                         .keyword = 0x1f55bd,
                         .builtin = qtColor(pictures::lightPalette.builtin),
                         .number = 0xa8500a,
                         .string = 0x0b7a6b,
                         .comment = 0x66707d,
                         .directive = 0x8c5a12};

const Colors darkColors{.border = qtColor(pictures::darkPalette.border),
                        .accent = qtColor(pictures::darkPalette.accent),
                        .success = qtColor(pictures::darkPalette.success),
                        .warning = qtColor(pictures::darkPalette.warning),
                        .error = qtColor(pictures::darkPalette.error),
                        .muted = qtColor(pictures::darkPalette.muted),
                        .keyword = 0x7fb2ff,
                        .builtin = qtColor(pictures::darkPalette.builtin),
                        .number = 0xf5b078,
                        .string = 0x6fd9c4,
                        .comment = 0x939dac,
                        .directive = 0xe3c37a};

bool isDark(const QPalette &palette)
{
    return palette.color(QPalette::Window).lightness() < palette.color(QPalette::WindowText).lightness();
}

pictures::Color sharedColor(const QColor &color)
{
    return {color.rgb() & RGB_MASK};
}

QPalette paletteFor(bool dark)
{
    const Colors &colors = dark ? darkColors : lightColors;
    const pictures::Palette &shared = dark ? pictures::darkPalette : pictures::lightPalette;
    const QColor window = qtColor(shared.window);
    const QColor base = qtColor(shared.base);
    const QColor text = qtColor(shared.text);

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

const pictures::Palette &paletteOf(const QPalette &palette)
{
    return isDark(palette) ? pictures::darkPalette : pictures::lightPalette;
}

QColor blend(const QColor &background, const QColor &foreground, float share)
{
    return qtColor(pictures::mix(sharedColor(background), sharedColor(foreground), share));
}

QColor heatColor(const QPalette &palette, double share)
{
    return qtColor(paletteOf(palette).heat(share));
}

QColor textColorOn(const QColor &background)
{
    return qtColor(pictures::textColorOn(sharedColor(background)));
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
