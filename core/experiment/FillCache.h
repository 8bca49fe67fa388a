#pragma once

#include "core/data/tables/TableReading.h"
#include "core/model/Buffer.h"

#include <functional>
#include <map>
#include <mutex>

namespace warpglass::experiment {

/// The last buffer that was made for each name, so that typing does not fill or read it again.
/// Any thread may use it.
class FillCache
{
public:
    struct Filled
    {
        Buffer buffer;
        std::vector<TableReading> tables; ///< Those that went into it.
    };

    /// What is kept under `name` if it has this recipe and element type, else what `make` returns.
    Result<Filled> get(const std::string &name, const std::string &recipe, const Type &element,
                       const std::function<Result<Filled>()> &make);

    /// Lets go of the buffers whose names `isWanted` rejects.
    void prune(const std::function<bool(const std::string &)> &isWanted);

private:
    struct Entry
    {
        std::string recipe;
        Filled filled;
    };

    std::mutex m_mutex;
    std::map<std::string, Entry> m_entries;
};

} // namespace warpglass::experiment
