#include "core/pictures/BufferAccessMap.h"

namespace warpglass::pictures {

BufferAccessMap::BufferAccessMap(std::shared_ptr<const Trace> trace, std::size_t buffer,
                                 AccessDirection touch)
    : m_trace(std::move(trace))
    , m_touches(&m_trace->buffers.at(buffer))
    , m_touch(touch)
    , m_threads(touch == AccessDirection::Write ? m_touches->writers : m_touches->readers)
    , m_times(touch == AccessDirection::Write ? m_touches->writes : m_touches->reads)
{
    for (const std::uint32_t count : m_times) {
        m_mostTimes = std::max(m_mostTimes, count);
        m_touchedCount += count > 0 ? 1 : 0;
    }
}

std::optional<ThreadId> BufferAccessMap::lastThreadAt(std::size_t element) const
{
    const std::uint64_t code = m_threads[element];
    if (code == 0) {
        return std::nullopt;
    }
    const std::uint64_t blockSize = m_trace->block.volume();
    return ThreadId{(code - 1) / blockSize, static_cast<std::uint32_t>((code - 1) % blockSize)};
}

std::vector<std::size_t> BufferAccessMap::elementsOf(ThreadId thread, std::size_t most) const
{
    const std::uint64_t code = 1 + thread.block * m_trace->block.volume() + thread.thread;
    std::vector<std::size_t> elements;
    for (std::size_t element = 0; element < count() && elements.size() < most; ++element) {
        if (m_threads[element] == code) {
            elements.push_back(element);
        }
    }
    return elements;
}

} // namespace warpglass::pictures
