#pragma once

#include "core/base/Error.h"

#include <string>

namespace warpglass::platform {

/// A shared library that is loaded at run time. It stays loaded until the process ends, because NVIDIA's
/// libraries start threads that outlive their last call.
class DynamicLibrary
{
public:
    /// `name` is a path, or a file name for the system to look for. A failure has the code `missing`.
    static Result<DynamicLibrary> open(const std::string &name, ErrorCode missing);

    /// Sets `function` to the symbol `name`. False, and null, if the library has no such symbol.
    template <class Function>
    bool resolve(const char *name, Function *&function) const
    {
        function = reinterpret_cast<Function *>(addressOf(name));
        return function != nullptr;
    }

    /// The file that was loaded.
    std::string path() const;

private:
    explicit DynamicLibrary(void *handle)
        : m_handle(handle)
    {}

    void *addressOf(const char *name) const;

    void *m_handle;
};

} // namespace warpglass::platform
