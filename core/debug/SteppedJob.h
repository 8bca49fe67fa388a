#pragma once

#include "core/debug/MemoryHistory.h"
#include "core/debug/StopCondition.h"
#include "core/debug/WrittenMemory.h"
#include "core/sim/run/Scheduler.h"

namespace warpglass::debug {

/// Runs a job's launches on one host thread, stops between any two instructions, and can be copied there.
class SteppedJob : private sim::Observer, private sim::InstructionGate
{
public:
    enum class Detail {
        Accesses,     ///< Quick, but time stands still, and only StopCondition::onAccess is tested.
        Instructions, ///< Every event, and a row for every register.
    };

    /// All but global memory and the launch's log.
    struct Position
    {
        Moment now = Moment::Start;
        std::uint64_t launchesBegun = 0;
        std::shared_ptr<const JobCursor> cursor;
        std::shared_ptr<sim::LaunchState> launch; ///< The latest.
        std::optional<sim::Scheduler> scheduler;
        sim::ChildQueue children;
        std::string earlierOutput; ///< The end of what the launches before it printed.
        WrittenMemory written;     ///< Only with Detail::Instructions.
        bool hasEnded = false;
        std::optional<Error> problem; ///< Why the job could not go on, if that was not the kernel's fault.
    };

    struct Snapshot
    {
        Position position;
        sim::LaunchState::Snapshot launch;
        MemoryHistory::Snapshot memory;
        std::size_t ownBytes = 0; ///< Without the pages, which it may share.
    };

    SteppedJob(PreparedJob preparedJob, Detail detail);

    /// Goes to the job's first instruction. The observers watch from there on, until a snapshot is restored.
    void restart(std::span<sim::Observer *const> extraObservers = {});

    /// Stops at `until`, at the job's end, when the search is over, or soon after a halt.
    void run(Moment until, StopSearch &search, const std::stop_token &halt);

    /// Lets a runnable warp of the running block go next.
    void giveTurnTo(unsigned warp);

    Snapshot save();
    void restore(const Snapshot &snapshot);

    const PreparedJob &prepared() const { return m_prepared; }
    const MemoryHistory &memory() const { return m_memory; }
    const Position &position() const { return m_position; }
    Moment now() const { return m_position.now; }
    LaunchId launchId() const { return m_position.launch->call().id; }

    /// How many launches came before the current one, counting every round.
    std::uint64_t launchNumber() const { return m_position.launchesBegun - 1; }

    /// The block whose warp runs next. Null at the end.
    const sim::Block *runningBlock();

    /// Null unless it is in flight. It and a Context last until the job runs or is restored.
    const sim::Block *block(BlockId id) const;
    Context contextOf(const sim::Block &block, unsigned warp) const;
    bool hasStarted(BlockId id) const;

    /// The memory that one of the job's buffers has after the swaps so far.
    const analysis::WatchedBuffer &placeOf(std::size_t buffer) const;

    /// The end of what has been printed, and the current launch's faults.
    LaunchOutcome outcome() const;

private:
    sim::Subscriptions subscriptions() const override;
    bool lets(const Context &context, const Op &op) override;
    void blockFinished(const sim::Block &block) override;
    void accessing(const Context &context, const Op &op, const MemoryAccess &access) override;
    void synchronising(const Context &context, const Op &op, const sim::SyncEvent &event) override;
    void computedFloats(const Context &context, const Op &op) override;

    void moveToNextLaunch();
    Result<> begin(sim::ChildQueue::Entry grid);

    /// Puts an event to one of the search's tests, if that is wanted, and notes a hit.
    template <class Test, class... Event>
    void testEvent(Test StopCondition::*test, const Context &context, Moment moment, const Event &...event);

    PreparedJob m_prepared;
    Detail m_detail;
    MemoryHistory m_memory;
    std::map<std::string, sim::Kernel> m_kernels;
    std::vector<sim::Observer *> m_extraObservers;
    Position m_position;

    // While it runs.
    Moment m_until = Moment::Start;
    StopSearch *m_search = nullptr;
    bool m_isAtGate = false;
};

} // namespace warpglass::debug
