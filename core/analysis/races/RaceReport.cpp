#include "core/analysis/races/RaceReport.h"

#include "core/sim/memory/AccessVerb.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace warpglass::analysis {
namespace {

using enum RaceVerdict;

bool storesSameValue(const MemoryAccess &memoryAccess, const sim::LaneData &stored, const Conflict &conflict)
{
    const auto bytesOf = [&](unsigned lane) {
        return reinterpret_cast<const std::byte *>(stored[lane].data())
               + (conflict.offset - memoryAccess.offsetOf(lane));
    };
    const std::byte *earlier =
        conflict.isSameAccess ? bytesOf(conflict.earlier.lane) : memoryAccess.region.data + conflict.offset;
    return std::memcmp(earlier, bytesOf(conflict.lane), conflict.bytes) == 0;
}

RaceVerdict verdictOn(const Conflict &conflict, const MemoryAccess &memoryAccess,
                      const WarpAccess &warpAccess, const sim::LaneData &stored)
{
    const WarpAccess &earlier = conflict.earlier.warpAccess;
    if (warpAccess.writes() != earlier.writes()) {
        return warpAccess.traits.isReadOnly ? StaleRead : RacyRead;
    }
    if (warpAccess.kind != AccessKind::Write || earlier.kind != AccessKind::Write) {
        return RacyWrites;
    }
    if (conflict.followsRead && warpAccess.line == earlier.line) {
        return LostUpdate;
    }
    if (storesSameValue(memoryAccess, stored, conflict)) {
        return SameValue;
    }
    return warpAccess.isVolatile() && earlier.isVolatile() ? VolatileStores : RacyWrites;
}

/// A cure, and how sure the evidence for it is: the surest of a finding's cases is the one that is reported.
struct RaceCure
{
    std::string text;
    int insight = 0;
};

/// For code that tries to put the two in order through memory.
std::optional<RaceCure> cureOfFlag(const ConflictingAccess &access, const Conflict &conflict,
                                   RaceVerdict verdict, const HappensBefore &happensBefore)
{
    const sim::Block &block = *access.context.block;
    const WarpAccess &earlier = conflict.earlier.warpAccess;
    const WarpAccess &reader = access.warpAccess.writes() ? earlier : access.warpAccess;
    if (verdict == RacyRead && !reader.isStrong()
        && access.context.kernel->plainWaitLines.contains(reader.line)) {
        return RaceCure{
            "A loop waits on this plain variable, which the compiler may read once or not at all. Make it "
            "`volatile`, or use atomic operations, with a `__threadfence()` on each side.",
            6};
    }
    if (happensBefore.observedOrderOf(conflict.earlier, block, threadOf(access.context, conflict.lane).thread)
        == AccessOrder::Ordered) {
        return RaceCure{
            "A flag lies between the two, but only the side that stores it has a fence that reaches the "
            "other. Put a `__threadfence()` after the load of the flag, or make that load an acquire.",
            5};
    }
    const std::optional<FlagTest> test = happensBefore.flagTestAfter(conflict.earlier, block);
    if (!test || (!test->isPolled && (verdict == LostUpdate || earlier.block == block.number))) {
        return std::nullopt;
    }
    return RaceCure{
        fmt::format("If the flag or lock at {} is meant to, it needs a fence on each side: a "
                    "`__threadfence()` before it is stored, and one after it is loaded. Other threads "
                    "of a block need a `__syncthreads()` with the one that does so.",
                    lineText(access.context, test->line)),
        4};
}

std::string_view cureOfRace(const WarpAccess &warpAccess, const WarpAccess &earlier)
{
    if (warpAccess.writes() != earlier.writes()
        && (warpAccess.kind == AccessKind::Atomic || earlier.kind == AccessKind::Atomic)) {
        return "A plain read may see the value before or after the update. If the final value is meant, a "
               "`__syncthreads()` or a second launch must come between. If either will do, read through a "
               "`volatile` pointer.";
    }
    if (warpAccess.block != earlier.block) {
        return "Blocks run in any order, and `__syncthreads()` does not reach across them. Use another "
               "buffer for the results, atomics with `__threadfence()`, or a second launch.";
    }
    if (warpAccess.kind == AccessKind::Write && earlier.kind == AccessKind::Write
        && warpAccess.line == earlier.line) {
        return "Either value may stay. Should each thread have an element of its own, or only one thread "
               "write?";
    }
    if (earlier.traits.isCopy && earlier.writes()) {
        return "A thread waits only for its own copies. Is a `__syncthreads()` missing after the wait?";
    }
    if (warpAccess.warp != earlier.warp) {
        return "Is a `__syncthreads()` missing between the two?";
    }
    if (warpAccess.isVolatile() && earlier.isVolatile()) {
        return "The threads of a warp are not sure to run in step, and `volatile` does not make them. Put a "
               "`__syncwarp()` between the reads and the writes of each step, or use shuffles.";
    }
    return "Not even the threads of a warp are sure to run in step, and shuffles and votes do not order "
           "memory. Is a `__syncthreads()` or a `__syncwarp()` missing between the two?";
}

/// For shared memory that another block, a bulk copy or a `wgmma` has a part in.
std::optional<std::string_view> cureOnHopper(const ConflictingAccess &access, const WarpAccess &earlier)
{
    if (access.memoryAccess.operation != nullptr || earlier.traits.isAsync) {
        return "Is a wait for an mbarrier missing, or a barrier after one thread's wait? A buffer may be "
               "filled again only when all who read it have said so.";
    }
    if (earlier.block != access.warpAccess.block) {
        return "`__syncthreads()` does not reach the other blocks of a cluster. Is a `cluster.sync()` "
               "missing between the two?";
    }
    return std::nullopt;
}

RaceCure cureOf(const ConflictingAccess &access, const Conflict &conflict, RaceVerdict verdict,
                const HappensBefore &happensBefore)
{
    const WarpAccess &warpAccess = access.warpAccess;
    const WarpAccess &earlier = conflict.earlier.warpAccess;
    if (verdict == SameValue) {
        return {"That does no harm for as long as the values agree."};
    }
    if (verdict == VolatileStores) {
        return {"Both are volatile, so that is taken to be meant. Either value may stay."};
    }
    if (verdict == StaleRead) {
        return {"Textures, `__ldg` and `const __restrict__` are for data that stays as it is during the "
                "launch, and no fence or barrier brings them up to date. Use an ordinary load.",
                FindingCollector::fullInsight};
    }
    if (warpAccess.isStrong() && earlier.isStrong() && (warpAccess.isForBlock() || earlier.isForBlock())) {
        return {"An atomic for one block is not atomic between blocks. Should it go without `_block`?",
                FindingCollector::fullInsight};
    }
    if (verdict != LostUpdate && access.memoryAccess.isShared()) {
        if (const auto cure = cureOnHopper(access, earlier)) {
            return {std::string(*cure), 3};
        }
    }
    if (auto cure = cureOfFlag(access, conflict, verdict, happensBefore)) {
        return std::move(*cure);
    }
    if (verdict == LostUpdate) {
        return {"Should this be an atomic, such as `atomicAdd`?", 3};
    }
    // A cure for threads that are far apart also serves those that are close.
    const int reach =
        earlier.block != warpAccess.block ? 2 : static_cast<int>(earlier.warp != warpAccess.warp);
    return {std::string(cureOfRace(warpAccess, earlier)), reach};
}

std::string actionText(const ConflictingAccess &access, const Conflict &conflict, RaceVerdict verdict,
                       const ArrayElement &element)
{
    const WarpAccess &earlier = conflict.earlier.warpAccess;
    const std::string other = threadText(access.context, conflict.earlier.thread());
    const std::string where =
        earlier.line == access.warpAccess.line ? "the same line" : lineText(access.context, earlier.line);
    if (verdict == SameValue) {
        return fmt::format("wrote the same value to {} as {} did at {}.", element.text(), other, where);
    }
    if (verdict == StaleRead) {
        return fmt::format("read {} through the read-only cache, though {} {} it at {}.", element.text(),
                           other, sim::verbOf(earlier.kind), where);
    }
    if (verdict == LostUpdate) {
        return fmt::format(
            "read and wrote {} while {} did so too, and nothing keeps one from undoing the other's update.",
            element.text(), other);
    }
    return fmt::format("{} {}, which {} {} at {}, and nothing puts the two in order.",
                       sim::verbOf(access.warpAccess.kind), element.text(), other, sim::verbOf(earlier.kind),
                       where);
}

/// What CUDA's own headers do in their part of shared memory is worth no note.
bool isReserved(const Context &context, const MemoryAccess &memoryAccess)
{
    return memoryAccess.isShared()
           && (memoryAccess.region.start & sim::address::sharedOffsetMask)
                  < context.kernel->reservedSharedBytes;
}

/// The conflicts of one access that make the same finding.
struct ConflictGroup
{
    RaceVerdict verdict = RacyRead;
    const Conflict *first = nullptr;
    LaneMask lanes = 0;
};

} // namespace

RaceVerdict reportConflicts(const ConflictingAccess &access, const HappensBefore &happensBefore,
                            FindingCollector &findings)
{
    const Context &context = access.context;
    const WarpAccess &warpAccess = access.warpAccess;
    const sim::LaneData stored = warpAccess.kind == AccessKind::Write
                                     ? storedData(context, access.op, access.memoryAccess)
                                     : sim::LaneData{};
    std::vector<ConflictGroup> groups;
    for (const Conflict &conflict : access.conflicts) {
        const RaceVerdict verdict = verdictOn(conflict, access.memoryAccess, warpAccess, stored);
        auto group = std::ranges::find_if(groups, [&](const ConflictGroup &known) {
            return known.verdict == verdict
                   && known.first->earlier.warpAccess.line == conflict.earlier.warpAccess.line;
        });
        (group != groups.end() ? *group : groups.emplace_back(ConflictGroup{verdict, &conflict})).lanes |=
            laneBit(conflict.lane);
    }
    RaceVerdict gravest = SameValue;
    for (const ConflictGroup &group : groups) {
        const Conflict &conflict = *group.first;
        const bool areVolatile = warpAccess.isVolatile() && conflict.earlier.warpAccess.isVolatile();
        if ((group.verdict < RacyRead || areVolatile) && isReserved(context, access.memoryAccess)) {
            continue;
        }
        const ArrayElement element = elementAt(context, access.memoryAccess, conflict.offset);
        const FindingKey findingKey{group.verdict >= RacyRead ? FindingLevel::Finding : FindingLevel::Note,
                                    FindingKind::Race, warpAccess.line, conflict.earlier.warpAccess.line,
                                    element.name};
        const RaceCure cure = cureOf(access, conflict, group.verdict, happensBefore);
        const auto describe = [&] {
            return FindingDetails{threadOf(context, conflict.lane),
                                  actionText(access, conflict, group.verdict, element), cure.text,
                                  element.index, conflict.earlier.thread()};
        };
        findings.add(findingKey, {*context.block, warpAccess.warp, group.lanes}, describe, cure.insight);
        gravest = std::max(gravest, group.verdict);
    }
    return gravest;
}

} // namespace warpglass::analysis
