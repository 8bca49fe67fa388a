#include "core/sim/Observer.h"

#include "core/base/Containers.h"
#include "core/sim/run/Flow.h"

#include <algorithm>

namespace warpglass::sim {
namespace {

Interest interestIn(const Context &context, const Op &op)
{
    const ObserverList &list = *context.observerList;
    const auto needsIt = [&](Observer *observer) { return observer->needsInstruction(context, op); };
    return list.gate != nullptr || std::ranges::any_of(list.ofInstructions, needsIt) ? Interest::Some
                                                                                     : Interest::None;
}

bool anyLaneHas(const Row &row, std::uint32_t bits, LaneMask lanes)
{
    unsigned matches = 0;
    for (const std::uint32_t word : row) {
        matches += (word & bits) == bits ? 1 : 0;
    }
    for (const unsigned lane : LanesOf(matches != 0 ? lanes : 0)) {
        if ((row[lane] & bits) == bits) {
            return true;
        }
    }
    return false;
}

} // namespace

ObserverList::ObserverList(std::span<Observer *const> observers)
    : all(observers.begin(), observers.end())
{
    const auto thoseWho = [this](bool Subscriptions::*want) {
        return filtered(all, [want](const Observer *one) { return one->subscriptions().*want; });
    };
    ofMemory = thoseWho(&Subscriptions::memory);
    ofSynchronisation = thoseWho(&Subscriptions::synchronisation);
    ofBasicBlocks = thoseWho(&Subscriptions::basicBlocks);
    ofDivergence = thoseWho(&Subscriptions::divergence);
    ofInstructions = thoseWho(&Subscriptions::instructions);
    ofFloatResults = thoseWho(&Subscriptions::floatResults);
    m_ofAccessKind.fill(ofMemory);
    m_ofSyncKind.fill(ofSynchronisation);
}

void ObserverList::startLaunch(const LaunchState &launch)
{
    for (Observer *observer : all) {
        observer->launchStarted(launch);
    }
    for (std::size_t kind = 0; kind < m_ofAccessKind.size(); ++kind) {
        std::erase_if(m_ofAccessKind[kind], [kind](const Observer *one) {
            return !one->needsAccesses(static_cast<AccessKind>(kind));
        });
    }
    for (std::size_t kind = 0; kind < m_ofSyncKind.size(); ++kind) {
        std::erase_if(m_ofSyncKind[kind], [kind](const Observer *one) {
            return !one->needsSynchronisation(static_cast<SyncEvent::Kind>(kind));
        });
    }
}

Subscriptions ObserverList::subscriptions() const
{
    return {.memory = !ofMemory.empty(),
            .synchronisation = !ofSynchronisation.empty(),
            .basicBlocks = !ofBasicBlocks.empty(),
            .divergence = !ofDivergence.empty(),
            .instructions = !ofInstructions.empty(),
            .floatResults = !ofFloatResults.empty()};
}

ObserverList ObserverList::forChildGrids() const
{
    const std::vector<Observer *> watching = filtered(all, &Observer::watchesChildGrids);
    return ObserverList(watching);
}

void announceMatrices(const Context &context, const Op &op,
                      const std::function<std::vector<MatrixLayout>()> &describe)
{
    for (Observer *observer : context.observerList->ofMemory) {
        observer->usingMatrices(context, op, describe);
    }
}

const Op *announceBlock(Context &context, const Op &op)
{
    for (Observer *observer : context.observerList->ofBasicBlocks) {
        observer->entering(context, op, op.table);
    }
    return proceed(context, &op + 1);
}

const Op *announceRoutine(Context &context, const Op &op)
{
    for (Observer *observer : context.observerList->ofInstructions) {
        observer->beginningRoutine(context, op);
    }
    return &op + 1;
}

const Op *announceInstruction(Context &context, const Op &op)
{
    Interest &interest = context.interests[context.pcOf(op)];
    if (interest == Interest::Unknown) [[unlikely]] {
        interest = interestIn(context, op);
    }
    if (interest == Interest::None && !context.warp->isWatched) {
        return proceed(context, &op + 1);
    }
    if (InstructionGate *gate = context.observerList->gate; gate != nullptr && !gate->lets(context, op)) {
        pause(context, YieldReason::Step);
        return &op;
    }
    for (Observer *observer : context.observerList->ofInstructions) {
        observer->executing(context, op);
    }
    return proceed(context, &op + 1);
}

const Op *announceFloats(Context &context, const Op &op)
{
    if (anyLaneHas(context.row(op.operands[0]), op.mode, context.active)) {
        for (Observer *observer : context.observerList->ofFloatResults) {
            observer->computedFloats(context, op);
        }
    }
    return proceed(context, &op + 1);
}

} // namespace warpglass::sim
