#include "core/analysis/races/ShadowPlane.h"

namespace warpglass::analysis {

ShadowPlane::ShadowPlane(std::size_t cells)
    : m_rowCount(cells / warpSize + 1)
    , m_rows(zeros(m_rowCount))
    , m_cells(zeros(m_rowCount * warpSize))
{}

/// Unlike a vector's, these zeros take no memory until they are written.
ShadowPlane::ShadowWords ShadowPlane::zeros(std::size_t count)
{
    ShadowWords shadowWords(static_cast<ShadowWord *>(std::calloc(count, sizeof(ShadowWord))));
    if (!shadowWords) {
        throw std::bad_alloc();
    }
    return shadowWords;
}

void ShadowPlane::expand(std::size_t number) const
{
    const ShadowWord first = std::exchange(row(number), mixed);
    ShadowWord *shadowWords = m_cells.get() + number * warpSize;
    for (unsigned lane = 0; lane < warpSize; ++lane) {
        shadowWords[lane] = first != 0 ? first + lane : 0;
    }
}

} // namespace warpglass::analysis
