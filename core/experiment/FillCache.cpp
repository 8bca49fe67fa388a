#include "core/experiment/FillCache.h"

namespace warpglass::experiment {

Result<FillCache::Filled> FillCache::get(const std::string &name, const std::string &recipe,
                                         const Type &element, const std::function<Result<Filled>()> &make)
{
    {
        const std::scoped_lock lock(m_mutex);
        if (const auto kept = m_entries.find(name); kept != m_entries.end()) {
            if (kept->second.recipe == recipe && kept->second.filled.buffer.element == element) {
                return kept->second.filled;
            }
            m_entries.erase(kept);
        }
    }
    Result<Filled> made = make();
    if (made) {
        const std::scoped_lock lock(m_mutex);
        m_entries.insert_or_assign(name, Entry{recipe, *made});
    }
    return made;
}

void FillCache::prune(const std::function<bool(const std::string &)> &isWanted)
{
    const std::scoped_lock lock(m_mutex);
    std::erase_if(m_entries, [&isWanted](const auto &entry) { return !isWanted(entry.first); });
}

} // namespace warpglass::experiment
