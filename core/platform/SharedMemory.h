#pragma once

#include "core/base/Error.h"
#include "core/platform/Pages.h"

#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <span>

namespace warpglass::platform {

/// Page-aligned memory that another process of this user can map. It has no name on disk, so nothing is
/// left behind, however its owner ends.
class SharedMemory
{
public:
    using Access = PageAccess;

    /// Zeros, which cost nothing until they are touched. Fails if the host could not hold them.
    static Result<std::shared_ptr<SharedMemory>> create(std::size_t size);

    /// Maps the memory of another process by its locator().
    static Result<std::shared_ptr<SharedMemory>> open(const std::string &locator, std::size_t size,
                                                      Access access);

    /// Each holds a descriptor, and by default a process may have only 1024. Children inherit the new limit.
    static void raiseDescriptorLimit();

    SharedMemory(Descriptor file, std::span<std::byte> mapping, Access access);
    SharedMemory(int segment, std::span<std::byte> mapping, Access access);
    SharedMemory(const SharedMemory &) = delete;
    SharedMemory &operator=(const SharedMemory &) = delete;
    ~SharedMemory();

    std::span<std::byte> bytes() { return m_mapping; }
    std::span<const std::byte> bytes() const { return m_mapping; }

    /// Has the system map all pages now, and clear the fresh ones, which is several times quicker than
    /// letting each fault. It is for one who is about to touch them all, while no other process writes.
    void populate() const;

    /// Valid for as long as this object lives.
    std::string locator() const;

    /// Whether open() would map this same memory.
    bool isAt(const std::string &locator) const;

private:
    Descriptor m_file;
    std::optional<int> m_segment; ///< System V's, in place of a file that would be larger than `ulimit -f`.
    std::span<std::byte> m_mapping;
    Access m_access;
    mutable std::once_flag m_populated;
};

} // namespace warpglass::platform
