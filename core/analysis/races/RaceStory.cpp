#include "core/analysis/races/RaceStory.h"

#include "core/sim/memory/AccessVerb.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace warpglass::analysis {
namespace {

using enum RaceVerdict;

bool storesSameValue(const Touch &touch, const sim::LaneData &stored, const Clash &clash)
{
    const auto bytesOf = [&](unsigned lane) {
        return reinterpret_cast<const std::byte *>(stored[lane].data())
               + (clash.offset - touch.offsetOf(lane));
    };
    const std::byte *earlier =
        clash.isSameAccess ? bytesOf(clash.earlier.lane) : touch.region.data + clash.offset;
    return std::memcmp(earlier, bytesOf(clash.lane), clash.bytes) == 0;
}

RaceVerdict verdictOn(const Clash &clash, const Touch &touch, const Deed &deed, const sim::LaneData &stored)
{
    const Deed &earlier = clash.earlier.deed;
    if (deed.writes() != earlier.writes()) {
        return deed.traits.isReadOnly ? StaleRead : RacyRead;
    }
    if (deed.kind != AccessKind::Write || earlier.kind != AccessKind::Write) {
        return RacyWrites;
    }
    if (clash.followsRead && deed.line == earlier.line) {
        return LostUpdate;
    }
    if (storesSameValue(touch, stored, clash)) {
        return SameValue;
    }
    return deed.isVolatile() && earlier.isVolatile() ? VolatileStores : RacyWrites;
}

/// A cure, and how sure the evidence for it is: the surest of a finding's cases is the one that is told.
struct Cure
{
    std::string text;
    int insight = 0;
};

/// For code that tries to put the two in order through memory.
std::optional<Cure> cureOfFlag(const ClashingAccess &access, const Clash &clash, RaceVerdict verdict,
                               const Causality &causality)
{
    const sim::Block &block = *access.context.block;
    const Deed &earlier = clash.earlier.deed;
    const Deed &reader = access.deed.writes() ? earlier : access.deed;
    if (verdict == RacyRead && !reader.isStrong()
        && access.context.kernel->plainWaitLines.contains(reader.line)) {
        return Cure{
            "A loop waits on this plain variable, which the compiler may read once or not at all. Make it "
            "`volatile`, or use atomic operations, with a `__threadfence()` on each side.",
            6};
    }
    if (causality.observedOrderOf(clash.earlier, block, threadOf(access.context, clash.lane).thread)
        == Order::Ordered) {
        return Cure{"A flag lies between the two, but only the side that stores it has a fence that reaches "
                    "the other. "
                    "Put a `__threadfence()` after the load of the flag, or make that load an acquire.",
                    5};
    }
    const std::optional<FlagTest> test = causality.flagTestAfter(clash.earlier, block);
    if (!test || (!test->isPolled && (verdict == LostUpdate || earlier.block == block.number))) {
        return std::nullopt;
    }
    return Cure{
        fmt::format("If the flag or lock at line {} is meant to, it needs a fence on each side: a "
                    "`__threadfence()` before it is stored, and one after it is loaded. Other threads "
                    "of a block need a `__syncthreads()` with the one that does so.",
                    test->line),
        4};
}

std::string_view cureOfRace(const Deed &deed, const Deed &earlier)
{
    if (deed.writes() != earlier.writes()
        && (deed.kind == AccessKind::Atomic || earlier.kind == AccessKind::Atomic)) {
        return "A plain read may see the value before or after the update. If the final value is meant, a "
               "`__syncthreads()` or a second launch must come between. If either will do, read through a "
               "`volatile` pointer.";
    }
    if (deed.block != earlier.block) {
        return "Blocks run in any order, and `__syncthreads()` does not reach across them. Use another "
               "buffer for the results, atomics with `__threadfence()`, or a second launch.";
    }
    if (deed.kind == AccessKind::Write && earlier.kind == AccessKind::Write && deed.line == earlier.line) {
        return "Either value may stay. Should each thread have an element of its own, or only one thread "
               "write?";
    }
    if (earlier.traits.isCopy && earlier.writes()) {
        return "A thread waits only for its own copies. Is a `__syncthreads()` missing after the wait?";
    }
    if (deed.warp != earlier.warp) {
        return "Is a `__syncthreads()` missing between the two?";
    }
    if (deed.isVolatile() && earlier.isVolatile()) {
        return "The threads of a warp are not sure to run in step, and `volatile` does not make them. Put a "
               "`__syncwarp()` between the reads and the writes of each step, or use shuffles.";
    }
    return "Not even the threads of a warp are sure to run in step, and shuffles and votes do not order "
           "memory. "
           "Is a `__syncthreads()` or a `__syncwarp()` missing between the two?";
}

Cure cureOf(const ClashingAccess &access, const Clash &clash, RaceVerdict verdict, const Causality &causality)
{
    const Deed &deed = access.deed;
    const Deed &earlier = clash.earlier.deed;
    if (verdict == SameValue) {
        return {"That does no harm for as long as the values agree."};
    }
    if (verdict == VolatileStores) {
        return {"Both are volatile, so that is taken to be meant. Either value may stay."};
    }
    if (verdict == StaleRead) {
        return {"`__ldg` and `const __restrict__` are for data that stays as it is during the launch, and no "
                "fence or "
                "barrier brings them up to date. Use an ordinary load.",
                Findings::fullInsight};
    }
    if (deed.isStrong() && earlier.isStrong() && (deed.isForBlock() || earlier.isForBlock())) {
        return {"An atomic for one block is not atomic between blocks. Should it go without `_block`?",
                Findings::fullInsight};
    }
    if (auto cure = cureOfFlag(access, clash, verdict, causality)) {
        return std::move(*cure);
    }
    if (verdict == LostUpdate) {
        return {"Should this be an atomic, such as `atomicAdd`?", 3};
    }
    // A cure for threads that are far apart also serves those that are close.
    const int reach = earlier.block != deed.block ? 2 : static_cast<int>(earlier.warp != deed.warp);
    return {std::string(cureOfRace(deed, earlier)), reach};
}

std::string deedText(const ClashingAccess &access, const Clash &clash, RaceVerdict verdict,
                     const Element &element)
{
    const Deed &earlier = clash.earlier.deed;
    const std::string other = threadText(access.context.launch->call().shape, clash.earlier.thread());
    const std::string where =
        earlier.line == access.deed.line ? "the same line" : fmt::format("line {}", earlier.line);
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
                       sim::verbOf(access.deed.kind), element.text(), other, sim::verbOf(earlier.kind),
                       where);
}

/// What CUDA's own headers do in their part of shared memory is worth no note.
bool isReserved(const Context &context, const Touch &touch)
{
    return touch.isShared()
           && (touch.region.start & sim::address::sharedOffsetMask) < context.kernel->reservedSharedBytes;
}

/// The clashes of one access that make the same finding.
struct Group
{
    RaceVerdict verdict = RacyRead;
    const Clash *first = nullptr;
    LaneMask lanes = 0;
};

} // namespace

RaceVerdict reportClashes(const ClashingAccess &access, const Causality &causality, Findings &findings)
{
    const Context &context = access.context;
    const Deed &deed = access.deed;
    const sim::LaneData stored =
        deed.kind == AccessKind::Write ? storedData(context, access.op, access.touch) : sim::LaneData{};
    std::vector<Group> groups;
    for (const Clash &clash : access.clashes) {
        const RaceVerdict verdict = verdictOn(clash, access.touch, deed, stored);
        auto group = std::ranges::find_if(groups, [&](const Group &known) {
            return known.verdict == verdict && known.first->earlier.deed.line == clash.earlier.deed.line;
        });
        (group != groups.end() ? *group : groups.emplace_back(Group{verdict, &clash})).lanes |=
            laneBit(clash.lane);
    }
    RaceVerdict gravest = SameValue;
    for (const Group &group : groups) {
        const Clash &clash = *group.first;
        const bool areVolatile = deed.isVolatile() && clash.earlier.deed.isVolatile();
        if ((group.verdict < RacyRead || areVolatile) && isReserved(context, access.touch)) {
            continue;
        }
        const Element element = elementAt(context, access.touch, clash.offset);
        const Topic topic{group.verdict >= RacyRead ? Weight::Finding : Weight::Note, FindingKind::Race,
                          deed.line, clash.earlier.deed.line, element.name};
        const Cure cure = cureOf(access, clash, group.verdict, causality);
        const auto tell = [&] {
            return Story{threadOf(context, clash.lane), deedText(access, clash, group.verdict, element),
                         cure.text, element.index};
        };
        findings.add(topic, {*context.block, deed.warp, group.lanes}, tell, cure.insight);
        gravest = std::max(gravest, group.verdict);
    }
    return gravest;
}

} // namespace warpglass::analysis
