#include "core/sim/run/Grid.h"

#include "core/base/Stopwatch.h"
#include "core/sim/run/Scheduler.h"
#include "core/sim/run/ThreadPositions.h"

#include <thread>

namespace warpglass::sim {
namespace {

class GridRun
{
public:
    GridRun(LaunchState &launch, std::stop_token halt)
        : m_launch(launch)
        , m_halt(std::move(halt))
        , m_schedulerGroup(launch.hostThreads())
    {
        for (unsigned place = 0; place < launch.hostThreads(); ++place) {
            m_workers.push_back(
                {Scheduler(launch, launch.hostThreads() > 1 ? &m_schedulerGroup : nullptr, place)});
        }
    }

    Result<LaunchOutcome> run()
    {
        const Stopwatch stopwatch;
        m_launch.announceStart();
        runWorkers();
        const double milliseconds = stopwatch.elapsed();
        if (m_exhausted) {
            return fail(ErrorCode::OutOfMemory, "The simulator ran out of memory for the blocks in flight.",
                        "Use smaller blocks, smaller local arrays or fewer host threads.");
        }
        if (m_launch.refusal()) {
            return fail(*m_launch.refusal());
        }
        if (m_schedulerGroup.isDeadlocked()) {
            m_launch.recordDeadlock(deadlockOf(m_launch, residents()));
        }
        LaunchOutcome outcome = m_launch.outcome();
        outcome.milliseconds = milliseconds;
        if (m_halted) {
            outcome.end = LaunchEnd::Halted;
            outcome.running = runningThreads(m_launch, residents());
        } else if (!outcome.findings.empty()) {
            outcome.end = LaunchEnd::Faulted;
        }
        return outcome;
    }

private:
    struct alignas(128) Worker
    {
        Scheduler scheduler;
    };

    void runWorkers()
    {
        std::vector<std::jthread> threads;
        try {
            for (Worker &worker : std::span(m_workers).subspan(1)) {
                threads.emplace_back([this, &worker] { work(worker); });
            }
        } catch (const std::system_error &) {
            giveUp();
        }
        work(m_workers.front());
    }

    void work(Worker &worker)
    {
        try {
            while (worker.scheduler.advance()) {
                if (m_halt.stop_requested()) {
                    m_halted = true;
                    m_launch.end();
                }
            }
        } catch (const std::bad_alloc &) {
            giveUp();
        }
    }

    void giveUp()
    {
        m_exhausted = true;
        m_launch.end();
    }

    std::vector<const Block *> residents() const
    {
        std::vector<const Block *> blocks;
        for (const Worker &worker : m_workers) {
            for (const Block &block : worker.scheduler.residents()) {
                blocks.push_back(&block);
            }
        }
        return blocks;
    }

    LaunchState &m_launch;
    std::stop_token m_halt;
    std::atomic<bool> m_halted = false;
    std::atomic<bool> m_exhausted = false;
    SchedulerGroup m_schedulerGroup;
    std::vector<Worker> m_workers;
};

} // namespace

Result<LaunchOutcome> runGrid(LaunchState &launch, const std::stop_token &halt)
{
    return GridRun(launch, halt).run();
}

} // namespace warpglass::sim
