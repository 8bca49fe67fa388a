#pragma once

#include "core/sim/memory/Access.h"

/// The copies of `cp.async`. Each arrives as late as a GPU may let it: at its wait.
namespace warpglass::sim {

/// Takes the place of transfer() for a write to shared memory.
void startCopies(Context &context, const Op &op, const Access &source, const Access &target,
                 const LaneData &data);

/// Closes a group of the active lanes' copies.
void commitCopies(const Context &context);

/// Completes the active lanes' copies that have seen at least that many commits.
void awaitCopies(const Context &context, std::uint32_t commits);

/// Lets the current phase of an mbarrier track a lane's copies.
void trackCopies(const Context &context, unsigned lane, std::uint32_t barrier);

/// To be called when a phase of an mbarrier ends.
void endCopyPhase(Block &block, std::uint32_t barrier);

/// Completes the copies of an mbarrier's past phases.
void awaitTrackedCopies(const Context &context, std::uint32_t barrier);

} // namespace warpglass::sim
