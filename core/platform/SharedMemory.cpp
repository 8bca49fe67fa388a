#include "core/platform/SharedMemory.h"

#include "core/base/Wording.h"
#include "core/platform/Host.h"

#include <fmt/format.h>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

namespace warpglass::platform {
namespace {

constexpr std::string_view segmentPrefix = "shm:";

/// The system maps nothing of length zero.
std::size_t mappedSize(std::size_t size)
{
    return std::max<std::size_t>(size, 1);
}

tl::unexpected<Error> failToMap(std::size_t size)
{
    const std::string reason = lastSystemError();
    return fail(ErrorCode::OutOfMemory,
                fmt::format("Could not map {} of host memory: {}.", bytesText(size), reason));
}

Result<std::shared_ptr<SharedMemory>> map(Descriptor file, std::size_t size, SharedMemory::Access access)
{
    std::byte *start = mapPages(file, mappedSize(size), access);
    if (start == nullptr) {
        return failToMap(size);
    }
    return std::make_shared<SharedMemory>(std::move(file), std::span(start, size), access);
}

Result<std::shared_ptr<SharedMemory>> attach(int segment, std::size_t size, SharedMemory::Access access)
{
    void *const start = shmat(segment, nullptr, access == SharedMemory::Access::Read ? SHM_RDONLY : 0);
    if (start == MAP_FAILED) {
        return failToMap(size);
    }
    return std::make_shared<SharedMemory>(segment, std::span(static_cast<std::byte *>(start), size), access);
}

/// A System V segment is no file, so `ulimit -f` does not hold for it. Linux lets others attach one that is
/// marked for removal, and frees it when the last has gone.
Result<std::shared_ptr<SharedMemory>> createSegment(std::size_t size)
{
    const int segment = shmget(IPC_PRIVATE, mappedSize(size), SHM_NORESERVE | S_IRUSR | S_IWUSR);
    if (segment < 0) {
        return failToMap(size);
    }
    auto memory = attach(segment, size, SharedMemory::Access::ReadWrite);
    shmctl(segment, IPC_RMID, nullptr);
    return memory;
}

} // namespace

Result<std::shared_ptr<SharedMemory>> SharedMemory::create(std::size_t size)
{
    // The system grants any size and kills the process that touches too much of it, so ask first.
    constexpr std::size_t worthAsking = 16 << 20;
    if (const std::uint64_t available = size > worthAsking ? availableHostMemory() : size; size > available) {
        return fail(ErrorCode::OutOfMemory,
                    fmt::format("{} of memory are needed, but only {} are available.", bytesText(size),
                                bytesText(available)),
                    "Use fewer elements.");
    }
    if (mappedSize(size) > fileSizeLimit()) {
        return createSegment(size);
    }
    Descriptor file(memfd_create("warpglass-buffer", MFD_CLOEXEC));
    if (!file.isOpen() || ftruncate(file.number(), static_cast<off_t>(mappedSize(size))) != 0) {
        return failToMap(size);
    }
    return map(std::move(file), size, Access::ReadWrite);
}

Result<std::shared_ptr<SharedMemory>> SharedMemory::open(const std::string &locator, std::size_t size,
                                                         Access access)
{
    if (locator.starts_with(segmentPrefix)) {
        return attach(std::atoi(&locator[segmentPrefix.size()]), size, access);
    }
    Descriptor file(::open(locator.c_str(), (access == Access::ReadWrite ? O_RDWR : O_RDONLY) | O_CLOEXEC));
    if (!file.isOpen()) {
        return failToMap(size);
    }
    return map(std::move(file), size, access);
}

void SharedMemory::raiseDescriptorLimit()
{
    constexpr rlim_t enough = 16'384;
    if (rlimit limit{}; getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur < enough) {
        limit.rlim_cur = std::min(limit.rlim_max, enough);
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

SharedMemory::SharedMemory(Descriptor file, std::span<std::byte> mapping, Access access)
    : m_file(std::move(file))
    , m_mapping(mapping)
    , m_access(access)
{}

SharedMemory::SharedMemory(int segment, std::span<std::byte> mapping, Access access)
    : m_segment(segment)
    , m_mapping(mapping)
    , m_access(access)
{}

SharedMemory::~SharedMemory()
{
    if (m_segment) {
        shmdt(m_mapping.data());
    } else {
        munmap(m_mapping.data(), mappedSize(m_mapping.size()));
    }
}

void SharedMemory::populate() const
{
    std::call_once(m_populated, [this] { populatePages(m_file, m_mapping, m_access); });
}

bool SharedMemory::isAt(const std::string &locator) const
{
    if (m_segment) {
        return locator == this->locator();
    }
    struct stat ours = {};
    struct stat theirs = {};
    return fstat(m_file.number(), &ours) == 0 && stat(locator.c_str(), &theirs) == 0
           && ours.st_dev == theirs.st_dev && ours.st_ino == theirs.st_ino;
}

std::string SharedMemory::locator() const
{
    return m_segment ? fmt::format("{}{}", segmentPrefix, *m_segment)
                     : fmt::format("/proc/{}/fd/{}", getpid(), m_file.number());
}

} // namespace warpglass::platform
