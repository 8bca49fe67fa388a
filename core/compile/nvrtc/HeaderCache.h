#pragma once

#include "core/compile/nvrtc/Nvrtc.h"
#include "core/platform/ScratchFolder.h"

namespace warpglass::compile {

/// Precompiled headers for the source that is being edited. They take about 100 MB for each build, so it
/// keeps one set, and makes that only when the same heavy headers are wanted a second time.
class HeaderCache
{
public:
    /// Makes the builds of one compile create or use precompiled `headers`, where that is worth it.
    void apply(const std::vector<std::string> &headers, Version compiler,
               std::initializer_list<BuildInput *> builds);

private:
    std::vector<std::string> m_key;
    std::optional<platform::ScratchFolder> m_folder;
};

} // namespace warpglass::compile
