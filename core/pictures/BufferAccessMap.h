#pragma once

#include "core/pictures/TraceIndices.h"

#include <span>

namespace warpglass::pictures {

enum class AccessDirection { Write, Read };

/// Who wrote, or who read, the traced elements of one buffer.
class BufferAccessMap
{
public:
    /// `buffer` is a place in the trace's buffers.
    BufferAccessMap(std::shared_ptr<const Trace> trace, std::size_t buffer, AccessDirection touch);

    const Trace &trace() const { return *m_trace; }
    const std::string &buffer() const { return m_touches->buffer; }
    AccessDirection touch() const { return m_touch; }
    std::size_t count() const { return m_threads.size(); }

    /// Empty if no thread touched the element.
    std::optional<ThreadId> lastThreadAt(std::size_t element) const;
    std::uint32_t timesAt(std::size_t element) const { return m_times[element]; }

    std::uint32_t mostTimes() const { return m_mostTimes; }
    std::size_t touchedCount() const { return m_touchedCount; }

    /// The first elements that `thread` was the last to touch.
    std::vector<std::size_t> elementsOf(ThreadId thread, std::size_t most) const;

private:
    std::shared_ptr<const Trace> m_trace;
    const BufferAccesses *m_touches;
    AccessDirection m_touch;
    std::span<const std::uint64_t> m_threads;
    std::span<const std::uint32_t> m_times;
    std::uint32_t m_mostTimes = 0;
    std::size_t m_touchedCount = 0;
};

} // namespace warpglass::pictures
