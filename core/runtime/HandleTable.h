#pragma once

#include "core/runtime/ApiResult.h"

#include <fmt/format.h>

#include <map>
#include <ranges>

namespace warpglass::runtime {

/// The objects behind one type of CUDA's opaque handles. A handle is a number that is never used twice, so a
/// stale or wild one is found out and not followed.
template <class Handle, class Object>
class HandleTable
{
public:
    /// `noun` is what messages call an object.
    explicit HandleTable(const char *noun)
        : m_noun(noun)
    {}

    Handle add(Object object)
    {
        m_objects.emplace(m_next, std::move(object));
        return std::bit_cast<Handle>(m_next++);
    }

    ApiResult<Object *> find(Handle handle)
    {
        const auto number = std::bit_cast<std::uint64_t>(handle);
        if (const auto found = m_objects.find(number); found != m_objects.end()) {
            return &found->second;
        }
        const bool wasGiven = number >= first && number < m_next;
        return fail(cudaErrorInvalidResourceHandle,
                    fmt::format("The {} {}.", m_noun, wasGiven ? "has been destroyed" : "was never created"));
    }

    ApiResult<> remove(Handle handle)
    {
        WARPGLASS_TRY(find(handle));
        m_objects.erase(std::bit_cast<std::uint64_t>(handle));
        return {};
    }

    auto objects() { return std::views::values(m_objects); }

private:
    static constexpr std::uint64_t first = 0x5747'0000'0000'0000;

    const char *m_noun;
    std::uint64_t m_next = first;
    std::map<std::uint64_t, Object> m_objects;
};

} // namespace warpglass::runtime
