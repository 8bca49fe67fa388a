#pragma once

#include "core/sim/memory/MemoryAccess.h"

#include <functional>
#include <span>
#include <vector>

namespace warpglass::sim {

struct PendingCopy;

/// The events that an Observer wants. A kernel is decoded with ops that announce just these.
struct Subscriptions
{
    bool memory = false;
    bool synchronisation = false;
    bool basicBlocks = false;
    bool divergence = false;
    bool instructions = false; ///< These need literal code, and so do float results.
    bool floatResults = false;

    auto operator<=>(const Subscriptions &) const = default;
};

struct SyncEvent
{
    enum class Kind : std::uint8_t {
        BarrierArrival, ///< `lanes` of the running warp reach barrier `barrier`.
        BarrierRelease, ///< Barrier `barrier` completes, and frees the warps whose bits are in `lanes`.
        WarpMeeting,    ///< `lanes` have met for `__syncwarp` or another collective.
        Fence,
        ProxyFence,       ///< `fence.proxy.async`
        ClusterArrival,   ///< `lanes` arrive at the cluster's barrier, whose phase is `barrier`.
        ClusterDeparture, ///< `lanes` have waited for the end of that phase.
        Exit,             ///< `lanes` finish.
    };
    static constexpr std::size_t kindCount = static_cast<std::size_t>(Kind::Exit) + 1;

    Kind kind = Kind::Fence;
    LaneMask lanes = 0;
    unsigned barrier = 0;
};

/// Watches a launch, which then runs on one host thread in a fixed order. Events come for a warp at a
/// time, before what they announce. The Context shows the block, the warp, the active lanes and their
/// registers, and `Kernel::origins[context.pcOf(op)]` is the instruction.
class Observer
{
public:
    virtual ~Observer() = default;

    virtual Subscriptions subscriptions() const = 0;

    /// A grid that a kernel launches runs after its parent, as a further launch with a LaunchId::child.
    virtual bool watchesChildGrids() const { return true; }

    // These need no subscription.
    virtual void launchStarted(const LaunchState & /*launch*/) {}
    virtual void blockStarted(const Block & /*block*/) {}
    virtual void blockFinished(const Block & /*block*/) {}
    virtual void faulting(const Context & /*context*/, LaneMask /*lanes*/) {}
    virtual void freeing(std::uint64_t /*address*/) {}

    /// A lane's `printf` has a conversion, such as "%zu", that C has and a GPU does not.
    virtual void printingUnsupported(const Context & /*context*/, const Op & /*op*/, unsigned /*lane*/,
                                     std::string_view /*conversion*/)
    {}

    /// A lane's call of the device runtime fails, with a code such as "cudaErrorInvalidValue".
    virtual void failingCall(const Context & /*context*/, const Op & /*op*/, unsigned /*lane*/,
                             std::string_view /*code*/, const std::string & /*cause*/)
    {}

    /// These two are asked after launchStarted(), and spare the observer calls that it would ignore. Those
    /// may come anyway.
    virtual bool needsAccesses(AccessKind /*kind*/) const { return true; }
    virtual bool needsSynchronisation(SyncEvent::Kind /*kind*/) const { return true; }

    /// Lanes that may not make their access are left out, and are announced as faulting instead.
    virtual void accessing(const Context & /*context*/, const Op & /*op*/, const MemoryAccess & /*access*/) {}

    /// The write of an asynchronous copy is announced when the copy starts. This is when it arrives.
    virtual void completingCopy(const Context & /*context*/, const PendingCopy & /*copy*/) {}

    /// Comes before the operation's accesses, which are all announced as it starts. It is not yet among
    /// Block::asyncOperations.
    virtual void startingAsync(const Context & /*context*/, const Op & /*op*/,
                               const AsyncOperation & /*operation*/)
    {}

    /// The active lanes have waited for an operation, which may have read this shared memory until now.
    virtual void completingRead(const Context & /*context*/, const MemoryAccess & /*access*/) {}

    /// The active lanes use a result of a pending `wgmma` or, if that is null, start their first without a
    /// fence.
    virtual void misusingAccumulator(const Context & /*context*/, const Op & /*op*/,
                                     const AsyncOperation * /*product*/)
    {}

    /// An instruction works on matrices, whose layouts `describe` gives without their locations.
    virtual void usingMatrices(const Context & /*context*/, const Op & /*op*/,
                               const std::function<std::vector<MatrixLayout>()> & /*describe*/)
    {}

    virtual void synchronising(const Context & /*context*/, const Op & /*op*/, const SyncEvent & /*event*/) {}

    /// The active lanes are about to run `instructions` instructions in a row, from that of `op`.
    virtual void entering(const Context & /*context*/, const Op & /*op*/, unsigned /*instructions*/) {}

    /// `taken` go one way, and the other active lanes another. An instruction's guard does this too.
    virtual void diverging(const Context & /*context*/, const Op & /*op*/, LaneMask /*taken*/) {}

    /// Those who subscribe to instructions learn that the active lanes begin a kernel or a function.
    virtual void beginningRoutine(const Context & /*context*/, const Op & /*op*/) {}

    /// Whether executing() is needed for an op also in warps that are not Warp::isWatched. It may come
    /// anyway.
    virtual bool needsInstruction(const Context & /*context*/, const Op & /*op*/) { return true; }

    /// The instruction's guard has not been looked at yet.
    virtual void executing(const Context & /*context*/, const Op & /*op*/) {}

    /// Comes after an instruction that names the type f16, f32 or f64, and has written a register. It may be
    /// left out if no result is a NaN or infinite.
    virtual void computedFloats(const Context & /*context*/, const Op & /*op*/) {}
};

/// Can suspend a launch before any instruction, if the kernel was decoded to announce them. That changes
/// neither what runs afterwards nor its order.
class InstructionGate
{
public:
    virtual ~InstructionGate() = default;

    /// If not, Scheduler::advance() returns, and the next call asks about the same instruction again.
    virtual bool lets(const Context &context, const Op &op) = 0;
};

/// The observers of a launch, by what they subscribe to. Each event reaches them in their order.
struct ObserverList
{
    ObserverList() = default;
    explicit ObserverList(std::span<Observer *const> observers);

    /// All that any of them wants.
    Subscriptions subscriptions() const;

    /// Those that watchesChildGrids().
    ObserverList forChildGrids() const;

    /// Tells all that the launch starts, and learns which of its events they can do without.
    void startLaunch(const LaunchState &launch);

    void tell(const Context &context, const Op &op, const MemoryAccess &access) const
    {
        for (Observer *observer : m_ofAccessKind[static_cast<std::size_t>(access.kind)]) {
            observer->accessing(context, op, access);
        }
    }

    void tell(const Context &context, const Op &op, const SyncEvent &event) const
    {
        for (Observer *observer : m_ofSyncKind[static_cast<std::size_t>(event.kind)]) {
            observer->synchronising(context, op, event);
        }
    }

    InstructionGate *gate = nullptr;
    std::vector<Observer *> all;
    std::vector<Observer *> ofMemory;
    std::vector<Observer *> ofSynchronisation;
    std::vector<Observer *> ofBasicBlocks;
    std::vector<Observer *> ofDivergence;
    std::vector<Observer *> ofInstructions;
    std::vector<Observer *> ofFloatResults;

private:
    std::array<std::vector<Observer *>, static_cast<std::size_t>(AccessKind::Atomic) + 1> m_ofAccessKind;
    std::array<std::vector<Observer *>, SyncEvent::kindCount> m_ofSyncKind;
};

void announceMatrices(const Context &context, const Op &op,
                      const std::function<std::vector<MatrixLayout>()> &describe);

// The handlers of the ops that do nothing but announce.
const Op *announceBlock(Context &context, const Op &op); ///< Op::table is the count of instructions.
const Op *announceRoutine(Context &context, const Op &op);
const Op *announceInstruction(Context &context, const Op &op);

/// Announces only if an active lane of operands[0] has all the bits of Op::mode.
const Op *announceFloats(Context &context, const Op &op);

} // namespace warpglass::sim
