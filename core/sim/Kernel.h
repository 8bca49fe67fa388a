#pragma once

#include "core/ptx/Program.h"
#include "core/sim/Op.h"

#include <memory>
#include <set>

namespace warpglass::sim {

using ptx::LineId;

/// A row that no instruction writes: a constant, an argument or a special register.
struct FixedRow
{
    enum class Source : std::uint8_t {
        Constant,    ///< `value`
        Argument,    ///< Word `word` of argument `value`.
        ThreadIndex, ///< For these eight, `value` is the axis.
        BlockSize,
        BlockIndex,
        GridSize,
        IndexInCluster,
        ClusterSize,
        ClusterIndex,
        ClusterCount,
        ClusterRank,
        ClusterVolume,
        HasClusters,
        Lane,
        LanesBefore, ///< `value` is 1 to include the lane itself. `word` is XORed onto the mask.
        LaneBit,
        WarpIndex,
        Multiprocessor,
        MultiprocessorCount,
        WarpSlots,
        DynamicSharedBytes,
        TotalSharedBytes,
        GridWorkspace, ///< Word `word` of the address that a grid synchronises through.
    };

    Source source = Source::Constant;
    std::uint32_t value = 0;
    std::uint32_t word = 0;

    auto operator<=>(const FixedRow &) const = default;
};

struct RowSpan
{
    Slot first = Slot::Zero;
    std::uint32_t count = 0;
};

/// A function's code and its place among a warp's registers.
///
/// A frame begins with the return address, the result and the parameters. It lies above the frames of
/// all its callers, except in recursion, where a call first saves the rows that the two have in common.
struct Routine
{
    std::uint32_t function = 0; ///< Into Program::functions.
    std::uint32_t entry = 0;
    std::uint32_t opCount = 0;
    RowSpan frame;
    std::uint32_t resultRows = 0;
    std::uint32_t localBytes = 0;
    std::uint32_t gpuFrameBytes = 0;             ///< Its stack frame in a GPU's machine code. 0 if unknown.
    std::vector<std::optional<Slot>> registers;  ///< By Function::registers. Complete only in literal code.
    std::vector<std::uint32_t> unsetRegisters;   ///< Those that may be read before they are written.
    std::map<std::uint32_t, RowSpan> parameters; ///< Its own and those of its calls, by Program::variables.
};

struct CallSite
{
    std::uint32_t caller = 0; ///< Into Kernel::routines.
    std::vector<RowSpan> arguments;
    RowSpan result;
    std::vector<std::uint32_t> callees; ///< The routines that it can reach.
};

/// The instruction that an op was made from.
struct OpOrigin
{
    std::uint32_t routine = 0;
    std::uint32_t instruction = 0; ///< Into Function::instructions.
    LineId line = LineId::None;
};

struct SharedVariable
{
    std::string name;
    std::uint32_t offset = 0; ///< In the block's shared memory.
    std::uint32_t bytes = 0;
    ArrayLayout layout;
};

struct LocalVariable
{
    std::string name;
    std::uint32_t bytes = 0;
    ArrayLayout layout;
    std::uint32_t offset = 0; ///< Of a part, in its whole.
    std::uint32_t parts = 0;  ///< How many of the following are named parts of this one, by offset.
};

/// A kernel with all that it calls, decoded. It never changes, and serves any number of launches.
struct Kernel
{
    std::shared_ptr<const ptx::Program> program;
    std::vector<Op> ops;           ///< Callees come before their callers.
    std::vector<OpOrigin> origins; ///< One for each op.
    std::vector<Routine> routines; ///< The kernel itself is the last.
    std::vector<CallSite> callSites;
    std::vector<std::vector<std::uint32_t>> jumpTables;
    std::vector<std::vector<Slot>> slotLists; ///< For ops with more operands than an Op holds.
    std::vector<FixedRow> fixedRows;          ///< A warp's first rows.
    std::uint32_t rowsPerWarp = 0;
    std::vector<SharedVariable> sharedVariables; ///< The last is dynamic shared memory, and has no size.
    std::uint32_t staticSharedBytes = 0;
    std::uint32_t reservedSharedBytes = 0; ///< These come first, and belong to CUDA's own headers.
    std::vector<LocalVariable> localVariables;
    bool communicates = false; ///< It has the means for one block to wait for another.
    bool usesGlobalFlags =
        false; ///< Among those are atomic or volatile accesses, and not only sleeps and fences.
    std::uint32_t gpuRegisters = 0; ///< Of each thread in a GPU's machine code. 0 if unknown.
    std::uint32_t gpuStackBytes = defaultStackBytes; ///< What a GPU would give each thread.
    bool isLiteral = false;          ///< Each register has rows of its own, and so keeps its value.
    bool mapsCluster = false;        ///< It can make addresses in other blocks' shared memory.
    bool hasAsyncOperations = false; ///< Bulk copies or `wgmma`.
    bool hasTextures = false;        ///< Or surfaces.
    bool callsDeviceRuntime = false; ///< So it may launch kernels.
    bool readsLastError = false;
    std::uint32_t accumulatorCount = 0; ///< See AccumulatorWatch.

    /// Of the loops that isPlainWaitLoop(). Known only if accesses are announced.
    std::set<LineId> plainWaitLines;
    std::shared_ptr<const void> nativeCode; ///< Owns the machine code that some handlers point into.

    const ptx::Function &function() const { return program->functions[routines.back().function]; }
};

const ptx::Function &functionOf(const Kernel &kernel, std::uint32_t routine);
const ptx::Function &functionAt(const Kernel &kernel, std::uint32_t pc);

/// The instruction that the op came from. For a function's prologue that is the first, or an empty one if
/// it has none.
const ptx::Instruction &instructionAt(const Kernel &kernel, std::uint32_t pc);

} // namespace warpglass::sim
