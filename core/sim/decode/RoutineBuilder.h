#pragma once

#include "core/sim/decode/AccumulatorWatch.h"
#include "core/sim/decode/FunctionRewriter.h"
#include "core/sim/decode/KernelBuilder.h"
#include "core/sim/decode/RegisterFrame.h"

namespace warpglass::sim {

/// Turns one function into ops: lays out its frame and its basic blocks, and has each instruction decoded.
class RoutineBuilder
{
public:
    RoutineBuilder(KernelBuilder &kernelBuilder, std::uint32_t routineIndex);

    void build();

    void emit(const Op &op);

    /// Emits an op for the easy cases of an instruction, and after it the lane-by-lane ops that it skips.
    void emitShortCut(const Op &op, const ptx::Instruction &instruction);

    /// Null if the instruction has to run lane by lane.
    const VectorHandlers *vectorHandlers() const { return m_vectorHandlers; }

    /// Whether the next op will be a branch on this predicate, which the current one may do as well.
    bool nextBranchesOn(const ptx::Operand &predicate) const;

    /// Emits an op whose offset will be the distance to a label.
    void emitBranch(const Op &op, std::uint32_t label);
    void emitJump(std::uint32_t label);
    std::uint32_t addJumpTable(const std::vector<std::uint32_t> &labels);

    /// The rows of a `.param` variable that is passed to or from a function.
    RowSpan parameterRows(std::uint32_t variable);

    struct Local
    {
        std::uint32_t number = 0; ///< Into Kernel::localVariables.
        std::uint32_t depth = 0;  ///< How far below the top of the stack it begins.
    };

    /// Local variables are on the stack, and so are parameters whose address is taken.
    const Local *local(std::uint32_t variable) const;

    Slot carry();

    KernelBuilder &builder;
    const std::uint32_t index;
    const RewrittenFunction revision;
    const ptx::Function &function; ///< The revision's.
    const ptx::ControlFlow flow;
    const std::vector<ptx::Instruction> &instructions;
    RegisterFrame frame;

private:
    /// A place to jump to: a basic block, or the jump back to it that ends its loop.
    struct Target
    {
        std::uint32_t block = 0;
        bool viaLatch = false;
    };

    void layOutLocals();
    void addNamedLocals(Local whole);
    bool decodeAddressOfNamedLocal(const ptx::Instruction &instruction);
    void copyParametersToStack();
    void clearUnsetRegisters();
    void findLatches();
    void buildBlock(std::size_t place);
    void buildInstruction(std::uint32_t at);
    void decode(const ptx::Instruction &instruction);
    Target targetOf(std::uint32_t block) const;
    void jumpTo(Target target);
    void link();
    std::uint32_t pc() const { return static_cast<std::uint32_t>(builder.kernel.ops.size()); }

    std::map<std::uint32_t, RowSpan> m_parameters;
    std::map<std::uint32_t, Local> m_locals;
    std::map<std::int64_t, Local> m_namedLocals; ///< By their offset in the local array.
    std::optional<Slot> m_carry;
    const AccumulatorWatch m_accumulators{*this};
    const VectorHandlers *m_vectorHandlers;
    std::uint32_t m_current = 0; ///< The instruction that is being decoded.
    std::uint32_t m_lastBreath = 0;
    OpOrigin m_origin;
    std::optional<std::uint32_t> m_followingBlock; ///< The one that the current block runs into.
    std::vector<std::optional<std::uint32_t>> m_blockPcs;
    std::map<std::uint32_t, std::uint32_t> m_latchPcs;             ///< By the loop's first block.
    std::map<std::uint32_t, std::vector<std::uint32_t>> m_latches; ///< By the loops' last block.
    std::vector<std::pair<std::uint32_t, Target>> m_branches;
    std::vector<std::pair<std::uint32_t, std::vector<Target>>> m_jumpTables;
};

} // namespace warpglass::sim
