#include "core/model/Estimate.h"

#include <algorithm>

namespace warpglass {

const std::array<BottleneckInfo, bottleneckCount> &bottleneckInfos()
{
    using enum Bottleneck;
    static constexpr std::array<BottleneckInfo, bottleneckCount> infos{{
        {Launch, "launch", "Launch",
         "Launching takes longer than the work. Give each launch more to do, or time a larger input."},
        {BlockStarts, "block_starts", "Starting blocks",
         "The GPU cannot start blocks any faster. Use larger blocks, or let each thread do more."},
        {Latency, "latency", "Latency",
         "Warps wait for their own loads and results, and too few others are there to run meanwhile. Use "
         "more threads, or give each more work that does not depend on the step before."},
        {Issue, "issue", "Instruction issue",
         "The schedulers issue instructions as fast as they can. Only fewer instructions, or fewer idle "
         "lanes, will help."},
        {Fp32, "fp32", "FP32 pipe", "The pipe for floats and for products of integers is always busy."},
        {Integer, "integer", "Integer pipe",
         "The pipe for integers, logic and comparisons is always busy. Indexing and loop control count too."},
        {Fp64, "fp64", "FP64 pipe",
         "The pipe for doubles is always busy. A constant such as 0.5 is a double, and 0.5f is not."},
        {SpecialFunctions, "special_functions", "Special functions",
         "The pipe for divisions, roots, exponentials and conversions is always busy."},
        {Tensor, "tensor", "Tensor cores", "The tensor cores are always busy."},
        {Barriers, "barriers", "Barriers", "Warps come to barriers as fast as those can count them."},
        {SharedMemory, "shared_memory", "Shared memory",
         "Shared memory and shuffles are always busy. Avoid bank conflicts, or keep more in registers."},
        {L1, "l1", "L1 cache",
         "The L1 cache is always busy. Let neighbouring lanes use neighbouring addresses, or load each value "
         "less often."},
        {L2, "l2", "L2 cache",
         "The L2 cache moves sectors as fast as it can. Coalesce the accesses, or reuse data within a "
         "block."},
        {Dram, "dram", "DRAM",
         "The device's memory moves bytes as fast as it can. Only moving fewer of them will help."},
        {Atomics, "atomics", "Contended atomics",
         "Atomics on the same few addresses take turns. Combine values within the warp or the block first."},
    }};
    return infos;
}

const BottleneckInfo &Estimate::limit() const
{
    return bottleneckInfos()[std::ranges::max_element(parts.values) - parts.values.begin()];
}

Estimate &Estimate::operator+=(const Estimate &other)
{
    parts.add(other.parts);
    low += other.low;
    high += other.high;
    withoutBankConflicts += other.withoutBankConflicts;
    fullyCoalesced += other.fullyCoalesced;
    busiestPart += other.busiestPart;
    blocks += other.blocks;
    simulatedBlocks += other.simulatedBlocks;
    for (const LineTime &line : other.lines) {
        if (LineTime *known = findBy(lines, line.location, &LineTime::location)) {
            known->milliseconds += line.milliseconds;
        } else {
            lines.push_back(line);
        }
    }
    std::ranges::stable_sort(lines, std::greater(), &LineTime::milliseconds);
    for (const std::string &caveat : other.caveats) {
        addOnce(caveats, caveat);
    }
    return *this;
}

} // namespace warpglass
