#pragma once

#include "core/worker/HostBuffers.h"

#include <functional>
#include <map>

namespace warpglass::worker {

/// One job on one device. Call load(), rewind(), launchAll() and collectResults(), in that order. The job and
/// the buffers must outlive it.
class Execution
{
public:
    using Launch = std::function<Result<LaunchOutcome>(const KernelCall &)>;

    Execution(Device &device, const Job &job, std::span<const HostBuffer> buffers);

    /// Loads the code and allocates. Buffers may point into each other, so rewind() writes them once all are
    /// placed.
    Result<> load();

    /// Hands each call to `launch`, up to the last or to the first that does not finish.
    Result<JobOutcome> launchAll(const Launch &launch, std::size_t maxOutputBytes,
                                 const std::stop_token &halt);

    /// For one who makes the launches without launchAll(). Nothing after the last.
    std::optional<KernelCall> nextCall();

    /// For one who goes back and forth among the launches.
    void moveTo(const JobCursor &cursor) { m_cursor.emplace(cursor); }

    /// With the pointers as they are after the swaps so far.
    KernelCall callFor(const JobLaunch &launch) const;

    /// Puts the inputs on the device, and goes to the first launch.
    Result<> rewind();

    /// Leaves each allocation's final bytes in its HostBuffer::result.
    Result<> collectResults();

    /// For each of the job's buffers, the result that holds it after the swaps.
    std::vector<std::uint32_t> places() const;

    const Job &job() const { return m_job; }
    std::span<const HostBuffer> buffers() const { return m_buffers; }
    Module &module() const { return *m_module; }

    /// The memory that `index` stands for after the swaps so far.
    Allocation &allocationOf(BufferIndex index) const;

private:
    Result<std::unique_ptr<Allocation>> place(std::size_t index);
    Result<> upload(std::size_t index);
    Result<> createViews(const JobArgument &argument);
    DeviceView &viewOf(const JobArgument &argument) const;
    Result<> forEachView(const JobLaunch &launch, Result<> (DeviceView::*act)()) const;
    void fillPointers(std::span<std::byte> bytes, std::span<const PointerSlot> pointers) const;

    Device &m_device;
    const Job &m_job;
    std::span<const HostBuffer> m_buffers;
    std::optional<JobCursor> m_cursor;
    std::unique_ptr<Module> m_module;
    std::vector<std::unique_ptr<Allocation>> m_allocations;
    std::map<std::pair<const JobArgument *, std::size_t>, std::unique_ptr<DeviceView>>
        m_views; ///< With the place of the buffer.
};

} // namespace warpglass::worker
