#pragma once

#include <cstdint>

namespace warpglass::pictures {

struct Color
{
    std::uint32_t rgb = 0; ///< 0xRRGGBB.

    bool operator==(const Color &) const = default;
};

constexpr Color white{0xffffff};

/// `background` with a share of `foreground` mixed in.
Color mix(Color background, Color foreground, double share);

/// Near black or white, whichever can be read on `background`.
Color textColorOn(Color background);

constexpr std::uint64_t categoryCount = 7;

/// One of a few colours that tell neighbours apart, for the colour-blind too.
Color categoryColor(std::uint64_t number);

/// The colours of the window and of its pictures.
struct Palette
{
    bool isDark = false;
    Color base;
    Color window;
    Color text;
    Color muted;
    Color border;
    Color accent;
    Color success;
    Color warning;
    Color error;
    Color builtin; ///< What CUDA adds to C++.

    /// The background for a value that is `share` of the greatest. It departs ever more from the base, so
    /// that it reads in grey too.
    Color heat(double share) const;
};

constexpr Palette lightPalette{.base = white,
                               .window = {0xf3f5f8},
                               .text = {0x1b2230},
                               .muted = {0x606a78},
                               .border = {0xd5d9e0},
                               .accent = {0x1f62d6},
                               .success = {0x0b7a6b},
                               .warning = {0x9a6200},
                               .error = {0xc4321c},
                               .builtin = {0x8a2fb8}};

constexpr Palette darkPalette{.isDark = true,
                              .base = {0x191c22},
                              .window = {0x23272f},
                              .text = {0xe6e9ef},
                              .muted = {0x9ba5b4},
                              .border = {0x3a404b},
                              .accent = {0x6ea8ff},
                              .success = {0x4fd1bb},
                              .warning = {0xf0bb54},
                              .error = {0xff8a73},
                              .builtin = {0xd9a0ff}};

} // namespace warpglass::pictures
