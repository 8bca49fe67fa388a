#pragma once

#include "core/runtime/Runtime.h"

namespace warpglass::runtime {

/// The device's memory as a library's function uses it, which is as a kernel does: a bad pointer is a fault,
/// and no error of the call.
class LibraryMemory
{
public:
    LibraryMemory(Runtime &runtime, const OperationContext &context)
        : m_runtime(runtime)
        , m_context(context)
    {}

    /// Null after a fault. `role` is the parameter's name in the library's documentation.
    std::byte *access(const void *pointer, std::uint64_t bytes, bool isWrite, std::string_view role);

private:
    void report(FindingKind kind, const std::string &buffer, const std::string &message) const;

    Runtime &m_runtime;
    const OperationContext &m_context;
    std::set<TrackedMemory *> m_seen;
};

} // namespace warpglass::runtime
