#include "core/sim/Observer.h"

#include "core/sim/run/Flow.h"

namespace warpglass::sim {

ObserverList::ObserverList(std::span<Observer *const> observers)
    : all(observers.begin(), observers.end())
{
    const auto thoseWho = [this](bool Subscriptions::*want) {
        std::vector<Observer *> subscribers = all;
        std::erase_if(subscribers, [want](const Observer *one) { return !(one->subscriptions().*want); });
        return subscribers;
    };
    ofMemory = thoseWho(&Subscriptions::memory);
    ofSynchronisation = thoseWho(&Subscriptions::synchronisation);
    ofBasicBlocks = thoseWho(&Subscriptions::basicBlocks);
    ofDivergence = thoseWho(&Subscriptions::divergence);
    ofInstructions = thoseWho(&Subscriptions::instructions);
    ofFloatResults = thoseWho(&Subscriptions::floatResults);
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
    for (Observer *observer : context.observerList->ofFloatResults) {
        observer->computedFloats(context, op);
    }
    return proceed(context, &op + 1);
}

} // namespace warpglass::sim
