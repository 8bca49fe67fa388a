#include "core/model/Counters.h"

#include "core/base/Containers.h"

#include <algorithm>

namespace warpglass {

const std::array<CounterInfo, counterCount> &counterInfos()
{
    using enum Counter;
    static constexpr std::array<CounterInfo, counterCount> infos{{
        {Instructions, "instructions", "Instructions", "PTX instructions, counted once for a whole warp."},
        {ThreadInstructions, "thread_instructions", "Thread instructions",
         "Instructions, counted for each lane that took part."},
        {Branches, "branches", "Branches", "Branches that have a condition."},
        {DivergentBranches, "divergent_branches", "Divergent branches",
         "Branches at which the lanes of a warp went different ways, and so had to take turns."},
        {Barriers, "barriers", "Barriers", "Arrivals of a warp at a block's barrier."},
        {FloatOperations, "float_operations", "Float operations",
         "Floating-point operations of all lanes. A fused multiply-add is two."},
        {DoubleOperations, "double_operations", "Double operations",
         "Those of the float operations that are in double precision, which most GPUs do far more slowly."},
        {GlobalLoadRequests, "global_load_requests", "Global load requests",
         "Loads of a warp from global memory."},
        {GlobalLoadSectors, "global_load_sectors", "Global load sectors",
         "The 32-byte pieces of global memory that those loads fetched."},
        {GlobalLoadBytes, "global_load_bytes", "Global load bytes",
         "The bytes that lanes asked of global memory."},
        {GlobalStoreRequests, "global_store_requests", "Global store requests",
         "Stores of a warp to global memory."},
        {GlobalStoreSectors, "global_store_sectors", "Global store sectors",
         "The 32-byte pieces of global memory that those stores touched."},
        {GlobalStoreBytes, "global_store_bytes", "Global store bytes",
         "The bytes that lanes gave to global memory."},
        {SharedLoadRequests, "shared_load_requests", "Shared load requests",
         "Loads of a warp from shared memory."},
        {SharedLoadWavefronts, "shared_load_wavefronts", "Shared load wavefronts",
         "The passes that those loads took. In one pass, each of the 32 banks serves one word."},
        {SharedLoadBytes, "shared_load_bytes", "Shared load bytes",
         "The bytes that lanes asked of shared memory."},
        {SharedStoreRequests, "shared_store_requests", "Shared store requests",
         "Stores of a warp to shared memory."},
        {SharedStoreWavefronts, "shared_store_wavefronts", "Shared store wavefronts",
         "The passes that those stores took."},
        {SharedStoreBytes, "shared_store_bytes", "Shared store bytes",
         "The bytes that lanes gave to shared memory."},
        {SharedBankConflicts, "shared_bank_conflicts", "Bank conflicts",
         "The extra passes of loads and stores whose lanes wanted different words of one bank."},
        {GlobalAtomics, "global_atomics", "Global atomics", "Atomic updates of all lanes in global memory."},
        {SharedAtomics, "shared_atomics", "Shared atomics", "Atomic updates of all lanes in shared memory."},
        {LocalRequests, "local_requests", "Local requests",
         "Loads and stores of a warp in local memory, where arrays go that do not stay in registers."},
    }};
    return infos;
}

Counts &Counts::operator+=(const Counts &other)
{
    for (std::size_t index = 0; index < counterCount; ++index) {
        values[index] += other.values[index];
    }
    return *this;
}

double Counts::activeLanes() const
{
    const auto instructions = static_cast<double>((*this)[Counter::Instructions]);
    return instructions == 0 ? 0 : static_cast<double>((*this)[Counter::ThreadInstructions]) / instructions;
}

Counts Profile::total() const
{
    return sumOf<Counts>(lines, &LineCounts::counts);
}

Profile &Profile::operator+=(const Profile &other)
{
    for (const LineCounts &line : other.lines) {
        auto same = std::ranges::lower_bound(lines, line.location, {}, &LineCounts::location);
        if (same == lines.end() || same->location != line.location) {
            same = lines.insert(same, {line.location});
        }
        same->counts += line.counts;
    }
    return *this;
}

} // namespace warpglass
