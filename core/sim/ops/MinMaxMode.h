#pragma once

#include "core/sim/decode/Decoder.h"

#include <cmath>
#include <limits>

namespace warpglass::sim {

/// For `min` and `max`, a NaN loses to a number, and -0 is less than +0.
template <class T>
T lesser(T a, T b)
{
    return std::isnan(a) || b < a || (b == a && std::signbit(b)) ? b : a;
}

template <class T>
T greater(T a, T b)
{
    return std::isnan(a) || b > a || (b == a && !std::signbit(b)) ? b : a;
}

/// The modifiers of `min` and `max`.
struct MinMaxMode
{
    bool isMaximum : 1;
    bool keepsNaN : 1;    ///< `.NaN`
    bool byMagnitude : 1; ///< `.xorsign.abs`
    std::uint8_t unused : 5;

    template <class T>
    T of(T a, T b) const
    {
        if (keepsNaN && std::isunordered(a, b)) {
            return std::numeric_limits<T>::quiet_NaN();
        }
        if (!byMagnitude) {
            return isMaximum ? greater(a, b) : lesser(a, b);
        }
        const T magnitude = isMaximum ? greater(std::abs(a), std::abs(b)) : lesser(std::abs(a), std::abs(b));
        return std::signbit(a) != std::signbit(b) ? -magnitude : magnitude;
    }
};

inline MinMaxMode takeChoice(Decoder &decoder)
{
    return {decoder.opcode() == "max", decoder.take("NaN"), decoder.take("xorsign") && decoder.take("abs"),
            0};
}

} // namespace warpglass::sim
