#include "core/platform/DynamicLibrary.h"

#include <dlfcn.h>
#include <link.h>

namespace warpglass::platform {

Result<DynamicLibrary> DynamicLibrary::open(const std::string &name, ErrorCode missing)
{
    void *handle = dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    if (handle == nullptr) {
        return fail(missing, std::string(dlerror()) + '.');
    }
    return DynamicLibrary(handle);
}

std::string DynamicLibrary::path() const
{
    const link_map *loaded = nullptr;
    return dlinfo(m_handle, RTLD_DI_LINKMAP, static_cast<void *>(&loaded)) == 0 ? loaded->l_name : "";
}

void *DynamicLibrary::addressOf(const char *name) const
{
    return dlsym(m_handle, name);
}

} // namespace warpglass::platform
