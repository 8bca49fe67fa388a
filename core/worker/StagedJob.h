#pragma once

#include "core/debug/PreparedJob.h"
#include "core/sim/Simulator.h"
#include "core/worker/Simulating.h"

namespace warpglass::worker {

/// A job on a simulator of its own, so that no earlier job has left anything in the heap.
class StagedJob
{
public:
    StagedJob(Job job, std::vector<HostBuffer> buffers)
        : m_job(std::move(job))
        , m_buffers(std::move(buffers))
        , m_execution(*m_device, m_job, m_buffers)
    {}

    Result<debug::PreparedJob> prepare()
    {
        WARPGLASS_TRY(m_execution.load());
        WARPGLASS_TRY(m_execution.rewind());
        const auto callFor = [this](const JobLaunch &launch, const JobCursor &cursor) {
            m_execution.moveTo(cursor);
            return m_execution.callFor(launch);
        };
        const auto rename = [this](const JobCursor &cursor) {
            m_execution.moveTo(cursor);
            nameAsSwapped(m_execution);
        };
        return debug::PreparedJob{m_job, dynamic_cast<sim::LoadedModule &>(m_execution.module()),
                                  watchedBuffers(m_execution), callFor, rename};
    }

    /// Allocations lie in the client's memory already, but the module's variables do not.
    Result<> publish() { return m_execution.collectResults(); }

private:
    std::unique_ptr<Device> m_device = sim::openSimulator();
    Job m_job;
    std::vector<HostBuffer> m_buffers;
    Execution m_execution;
};

} // namespace warpglass::worker
