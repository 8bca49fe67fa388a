#pragma once

#include "core/runtime/Runtime.h"

namespace warpglass::runtime {

/// The device's memory as a library's function uses it, which is as a kernel does: a bad pointer is a fault,
/// and no error of the call.
class LibraryMemory
{
public:
    LibraryMemory(Runtime &runtime, OperationContext &context)
        : m_runtime(runtime)
        , m_context(context)
    {}

    /// Null after a fault. `role` is the parameter's name in the library's documentation.
    std::byte *access(const void *pointer, std::uint64_t bytes, bool isWrite, std::string_view role);

    /// For the call's time, which otherwise goes by the bytes that it touches.
    void addMultiplyAdds(double count, ScalarKind type);

private:
    void report(FindingKind kind, const std::string &buffer, const std::string &message) const;

    Runtime &m_runtime;
    OperationContext &m_context;
    std::set<TrackedMemory *> m_seen;
    std::uint64_t m_bytes = 0;
    double m_arithmeticTime = 0;
};

} // namespace warpglass::runtime
