#include "core/debug/SteppedJob.h"

#include "core/base/Containers.h"

#include <algorithm>

namespace warpglass::debug {
namespace {

constexpr std::size_t keptOutputBytes = 64 << 10;

} // namespace

SteppedJob::SteppedJob(PreparedJob preparedJob, Detail detail)
    : m_prepared(std::move(preparedJob))
    , m_detail(detail)
    , m_memory(m_prepared.module.memory())
{
    restart();
}

void SteppedJob::restart(std::span<sim::Observer *const> extraObservers)
{
    m_extraObservers.assign(extraObservers.begin(), extraObservers.end());
    m_memory.restore({});
    m_position = {.cursor = std::make_shared<const JobCursor>(m_prepared.job),
                  .written = WrittenMemory(m_prepared.buffers)};
    moveToNextLaunch();
    if (m_detail == Detail::Instructions) {
        StopSearch none;
        run(now(), none, {});
    }
}

void SteppedJob::run(Moment until, StopSearch &search, const std::stop_token &halt)
{
    m_until = until;
    m_search = &search;
    m_isAtGate = false;
    while (!m_isAtGate && !m_position.hasEnded) {
        if (halt.stop_requested() || search.isOver) {
            m_until = now();
            m_isAtGate = m_detail == Detail::Accesses;
        }
        if (!m_position.scheduler->advance()) {
            moveToNextLaunch();
        }
    }
    m_search = nullptr;
}

void SteppedJob::moveToNextLaunch()
{
    if (sim::LaunchState *last = m_position.launch.get()) {
        m_position.problem = last->refusal();
        if (last->hasEnded() || last->hasFaulted()) {
            m_position.hasEnded = true;
            return;
        }
        m_position.children.addChildrenOf(*last);
    }
    std::optional<sim::ChildQueue::Entry> grid = m_position.children.takeNext();
    if (!grid) {
        auto cursor = std::make_shared<JobCursor>(*m_position.cursor);
        if (const JobLaunch *next = cursor->next()) {
            grid = {m_prepared.callFor(*next, *cursor)};
        }
        m_position.cursor = std::move(cursor);
    }
    if (!grid) {
        m_position.hasEnded = true;
    } else if (const Result<> begun = begin(std::move(*grid)); !begun) {
        m_position.problem = begun.error();
        m_position.hasEnded = true;
    }
}

/// A kernel is decoded for all events, whoever listens: ops count towards a slice, so other ops could make
/// the warps take other turns.
Result<> SteppedJob::begin(sim::ChildQueue::Entry grid)
{
    const std::string symbol = grid.call.symbol;
    const bool isLiteral = m_detail == Detail::Instructions;
    if (!m_kernels.contains(symbol)) {
        const sim::Subscriptions events{true, isLiteral, isLiteral, isLiteral, isLiteral, isLiteral};
        auto kernel = m_prepared.module.decode(symbol, {.literal = isLiteral, .events = events});
        WARPGLASS_TRY(kernel);
        m_kernels[symbol] = std::move(*kernel);
    }
    std::vector<sim::Observer *> observers = m_extraObservers;
    observers.push_back(this);
    sim::ObserverList observerList(observers);
    observerList.gate = this;
    auto prepared =
        sim::LaunchState::prepare(m_kernels[symbol], m_prepared.module.memory(), std::move(grid.call),
                                  std::move(observerList), std::move(grid.origin));
    WARPGLASS_TRY(prepared);
    m_position.earlierOutput = outcome().output;
    m_position.launch = std::move(*prepared);
    m_position.scheduler.emplace(*m_position.launch);
    ++m_position.launchesBegun;
    m_prepared.nameAsSwapped(*m_position.cursor);
    for (sim::Observer *observer : m_extraObservers) {
        observer->launchStarted(*m_position.launch);
    }
    return {};
}

void SteppedJob::giveTurnTo(unsigned warp)
{
    m_position.scheduler->running()->currentWarp = warp;
    StopSearch none;
    run(now(), none, {});
}

SteppedJob::Snapshot SteppedJob::save()
{
    Snapshot snapshot{m_position, m_position.launch->save(), m_memory.save()};
    snapshot.ownBytes = sizeof snapshot + m_position.scheduler->bytes() + m_position.earlierOutput.size()
                        + snapshot.launch.log.outputBytes() + snapshot.memory.heap.bytes()
                        + std::span(snapshot.memory.pages).size_bytes() + m_position.written.bytes();
    return snapshot;
}

void SteppedJob::restore(const Snapshot &snapshot)
{
    m_extraObservers.clear();
    m_position = snapshot.position;
    m_position.launch->restore(snapshot.launch);
    m_memory.restore(snapshot.memory);
    m_prepared.nameAsSwapped(*m_position.cursor);
}

const sim::Block *SteppedJob::runningBlock()
{
    return m_position.hasEnded ? nullptr : m_position.scheduler->running();
}

const sim::Block *SteppedJob::block(BlockId id) const
{
    const std::span<const sim::Block> residents = m_position.scheduler->residents();
    return id.launch == launchNumber() ? findBy(residents, id.number, &sim::Block::number) : nullptr;
}

Context SteppedJob::contextOf(const sim::Block &block, unsigned warp) const
{
    // A Context can write, but those who ask for this one only read through it.
    auto &own = const_cast<sim::Block &>(block);
    Context context = m_position.launch->contextFor(own, nullptr);
    context.warp = &own.warps[warp];
    context.registers = reinterpret_cast<std::byte *>(&own.registers[context.warp->firstRow]);
    return context;
}

bool SteppedJob::hasStarted(BlockId id) const
{
    return id.launch == launchNumber() ? m_position.scheduler->hasStarted(id.number)
                                       : id.launch < launchNumber();
}

const analysis::WatchedBuffer &SteppedJob::placeOf(std::size_t buffer) const
{
    return m_prepared.buffers[m_position.cursor->placeOf(static_cast<BufferIndex>(buffer))];
}

LaunchOutcome SteppedJob::outcome() const
{
    LaunchOutcome outcome = m_position.launch ? m_position.launch->outcome() : LaunchOutcome();
    outcome.output.insert(0, m_position.earlierOutput);
    outcome.output.erase(0, outcome.output.size() - std::min(outcome.output.size(), keptOutputBytes));
    return outcome;
}

sim::Subscriptions SteppedJob::subscriptions() const
{
    const bool wantsAll = m_detail == Detail::Instructions;
    return {.memory = true, .synchronisation = wantsAll, .floatResults = wantsAll};
}

template <class Test, class... Event>
void SteppedJob::testEvent(Test StopCondition::*test, const Context &context, Moment moment,
                           const Event &...event)
{
    const StopCondition *stopCondition = m_search->stopCondition;
    if (stopCondition == nullptr || m_search->isOver || !(stopCondition->*test)) {
        return;
    }
    const BlockId id{launchNumber(), context.block->number};
    const LaneMask lanes = stopCondition->within.value_or(id) == id ? (stopCondition->*test)(event...) : 0;
    if (lanes != 0 && moment >= m_search->earliest) {
        m_search->hit = {moment, id, context.warp->index, lanes};
        m_search->isOver = m_search->wants == StopSearch::Wants::First;
    }
}

bool SteppedJob::lets(const Context &context, const Op &op)
{
    if (now() < m_until) {
        testEvent(&StopCondition::beforeInstruction, context, now(), context, op);
    }
    m_isAtGate = now() >= m_until || m_search->isOver;
    m_position.now = now() + (m_isAtGate ? 0 : 1);
    return !m_isAtGate;
}

void SteppedJob::blockFinished(const sim::Block &block)
{
    m_position.written.forgetBlock(block);
    if (m_search->stopCondition != nullptr
        && m_search->stopCondition->within == BlockId{launchNumber(), block.number}) {
        m_search->isOver = true;
    }
}

// The instruction that causes an event has passed the gate, and has been counted.

void SteppedJob::accessing(const Context &context, const Op &op, const MemoryAccess &access)
{
    if (access.kind != AccessKind::Read && access.space == sim::address::Kind::Allocation) {
        m_memory.noteWrite(access);
    }
    if (access.kind != AccessKind::Read && m_detail == Detail::Instructions) {
        m_position.written.noteWrite(context, access);
    }
    testEvent(&StopCondition::onAccess, context, previous(now()), context, op, access);
}

void SteppedJob::synchronising(const Context &context, const Op & /*op*/, const sim::SyncEvent &event)
{
    testEvent(&StopCondition::onSync, context, previous(now()), event);
}

void SteppedJob::computedFloats(const Context &context, const Op &op)
{
    testEvent(&StopCondition::onFloats, context, previous(now()), context, op);
}

} // namespace warpglass::debug
