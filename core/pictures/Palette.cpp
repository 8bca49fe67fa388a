#include "core/pictures/Palette.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace warpglass::pictures {
namespace {

constexpr unsigned redShift = 16;
constexpr unsigned greenShift = 8;
constexpr unsigned blueShift = 0;

double channelOf(Color color, unsigned shift)
{
    return color.rgb >> shift & 0xff;
}

} // namespace

Color mix(Color background, Color foreground, double share)
{
    Color mixed;
    for (const unsigned shift : {redShift, greenShift, blueShift}) {
        const double channel = std::lerp(channelOf(background, shift), channelOf(foreground, shift), share);
        mixed.rgb |= static_cast<std::uint32_t>(std::lround(channel)) << shift;
    }
    return mixed;
}

Color textColorOn(Color background)
{
    const double brightness = 0.299 * channelOf(background, redShift)
                              + 0.587 * channelOf(background, greenShift)
                              + 0.114 * channelOf(background, blueShift);
    return brightness > 0.52 * 255 ? Color{0x11151c} : white;
}

Color categoryColor(std::uint64_t number)
{
    // Okabe and Ito's palette, ordered so that neighbours differ in lightness too.
    constexpr std::array<std::uint32_t, categoryCount> colors{0x0072b2, 0xe69f00, 0x009e73, 0xf0e442,
                                                              0xcc79a7, 0x56b4e9, 0xd55e00};
    return mix({colors[number % colors.size()]}, white, 0.15);
}

Color Palette::heat(double share) const
{
    using Stops = std::array<std::uint32_t, 4>;
    const Stops stops = isDark ? Stops{0x3b3026, 0x80491f, 0xdb8428, 0xffdf80}
                               : Stops{0xfff3d1, 0xffc966, 0xee7a2b, 0x9c2a14};
    const double along = std::clamp(share, 0.0, 1.0) * (stops.size() - 1);
    const std::size_t below = std::min(static_cast<std::size_t>(along), stops.size() - 2);
    return mix({stops[below]}, {stops[below + 1]}, along - static_cast<double>(below));
}

} // namespace warpglass::pictures
