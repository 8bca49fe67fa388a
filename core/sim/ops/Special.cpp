// Special registers, clocks, and instructions that only tune a GPU.

#include "core/base/Containers.h"
#include "core/base/Text.h"
#include "core/base/Wording.h"
#include "core/sim/decode/RoutineBuilder.h"
#include "core/sim/ops/Families.h"
#include "core/sim/run/Flow.h"

#include <algorithm>

namespace warpglass::sim {
namespace {

using Source = FixedRow::Source;

struct NamedRegister
{
    std::string_view name;
    FixedRow row;
};

constexpr auto triples = std::to_array<NamedRegister>({
    {"%tid", {Source::ThreadIndex}},
    {"%ntid", {Source::BlockSize}},
    {"%ctaid", {Source::BlockIndex}},
    {"%nctaid", {Source::GridSize}},
    {"%clusterid", {Source::ClusterIndex}},
    {"%nclusterid", {Source::ClusterCount}},
    {"%cluster_ctaid", {Source::IndexInCluster}},
    {"%cluster_nctaid", {Source::ClusterSize}},
});

constexpr auto scalars = std::to_array<NamedRegister>({
    {"%laneid", {Source::Lane}},
    {"%warpid", {Source::WarpIndex}},
    {"%nwarpid", {Source::WarpSlots}},
    {"%smid", {Source::Multiprocessor}},
    {"%nsmid", {Source::MultiprocessorCount}},
    {"%gridid", {Source::Constant, 1}},
    {"%cluster_ctarank", {Source::ClusterRank}},
    {"%cluster_nctarank", {Source::ClusterVolume}},
    {"%lanemask_eq", {Source::LaneBit}},
    {"%lanemask_lt", {Source::LanesBefore, 0}},
    {"%lanemask_le", {Source::LanesBefore, 1}},
    {"%lanemask_ge", {Source::LanesBefore, 0, allLanes}},
    {"%lanemask_gt", {Source::LanesBefore, 1, allLanes}},
    {"%dynamic_smem_size", {Source::DynamicSharedBytes}},
    {"%total_smem_size", {Source::TotalSharedBytes}},
    {"%envreg1", {Source::GridWorkspace, 0, 1}},
    {"%envreg2", {Source::GridWorkspace, 0, 0}},
});

std::optional<FixedRow> fixedRowNamed(std::string_view name, const KernelBuilder &builder)
{
    const std::size_t dot = name.find('.');
    if (const auto *triple = findBy(triples, name.substr(0, dot), &NamedRegister::name)) {
        if (dot + 2 != name.size() || name.back() < 'x' || name.back() > 'z') {
            return std::nullopt;
        }
        const auto axis = static_cast<std::uint32_t>(name.back() - 'x');
        return FixedRow{triple->row.source, axis};
    }
    if (name == "%reserved_smem_offset_1") {
        return FixedRow{Source::Constant, builder.reservedSharedAddress()};
    }
    const auto *scalar = findBy(scalars, name, &NamedRegister::name);
    return scalar ? std::optional(scalar->row) : std::nullopt;
}

/// Time passes with the work that a block does, so that a run can be repeated.
const Op *readClock(Context &context, const Op &op)
{
    constexpr std::uint64_t ticksPerReading = 32;
    context.block->clock += ticksPerReading;
    context.block->reachedOut = true;
    const std::uint64_t now = context.block->clock + (fullSlice - context.slice);
    for (const unsigned lane : LanesOf(context.active)) {
        context.set(op.operands[0], lane, now);
    }
    return &op + 1;
}

const Op *sleep(Context &context, const Op &op)
{
    constexpr std::uint32_t longestSleep = 1'000'000;
    context.block->clock += std::min(context.row(op.operands[0])[firstLane(context.active)], longestSleep);
    poll(context, 2);
    return &op + 1;
}

} // namespace

Slot specialRegister(Decoder &decoder, std::string_view name, DataType type)
{
    if (type == DataType::Pred && name == "%is_explicit_cluster") {
        return decoder.routine().builder.fixedRows({{Source::HasClusters}});
    }
    if (type != DataType::Pred && rowsOf(type) <= 2) {
        KernelBuilder &builder = decoder.routine().builder;
        if (const auto row = fixedRowNamed(name, builder)) {
            return rowsOf(type) == 1 ? builder.fixedRows({*row}) : builder.fixedRows({*row, {}});
        }
        const bool isHigh = name == "%clock_hi" || name == "%globaltimer_hi";
        if (isOneOf(name, {"%clock", "%clock64", "%globaltimer", "%globaltimer_lo"})
            || (isHigh && rowsOf(type) == 1)) {
            const Slot now = decoder.scratch(2);
            decoder.emit(readClock, {now});
            return rowAfter(now, isHigh ? 1 : 0);
        }
    }
    throw Unsupported{"code that reads " + quotedText(name), missingFeature(name)};
}

bool decodeSpecial(Decoder &decoder)
{
    const std::string_view opcode = decoder.opcode();
    if (opcode == "nanosleep") {
        decoder.routine().builder.kernel.communicates = true;
        return decoder.takeType() == DataType::U32 && decoder.emit(sleep, {decoder.source(0, DataType::U32)});
    }
    // Launches never overlap, so `griddepcontrol` has nothing to wait for. Registers are never short.
    if (!isOneOf(opcode, {"prefetch", "prefetchu", "createpolicy", "applypriority", "discard", "pmevent",
                          "griddepcontrol", "setmaxnreg"})) {
        return false;
    }
    decoder.takeEverything();
    return true;
}

} // namespace warpglass::sim
