#pragma once

#include "core/ptx/ControlFlow.h"

namespace warpglass::sim {

/// A function after rewriting.
struct RewrittenFunction
{
    ptx::Function function;
    std::vector<std::uint32_t> origins; ///< For each instruction and for the end, the index that it had.
    ptx::ControlFlow originalFlow;
};

/// A function that is being rewritten. Questions are answered about the original.
class FunctionRewriter
{
public:
    explicit FunctionRewriter(const ptx::Function &original);

    const ptx::Function &original() const { return m_original; }
    const ptx::Instruction &at(std::uint32_t index) const { return m_original.instructions[index]; }
    std::uint32_t size() const { return static_cast<std::uint32_t>(m_original.instructions.size()); }

    /// The one instruction that writes an operand, if it is a register that has just one, without a guard.
    std::optional<std::uint32_t> definitionOf(const ptx::Operand &operand) const;

    /// An instruction that reads a register twice is listed twice.
    const std::vector<std::uint32_t> &readersOf(const ptx::Operand &reg) const
    {
        return m_readers[reg.index];
    }

    /// Whether `later` comes after `earlier` in one basic block.
    bool follows(std::uint32_t earlier, std::uint32_t later) const;

    /// Whether an operand is sure to have the same value just before two instructions.
    bool isUnchanged(const ptx::Operand &operand, std::uint32_t from, std::uint32_t to) const;

    ptx::Operand newRegister(ptx::DataType type);

    /// What an instruction becomes. It starts as the instruction itself.
    std::vector<ptx::Instruction> &replacementOf(std::uint32_t index) { return m_replacements[index]; }

    RewrittenFunction finish();

private:
    void keepBlocks();

    const ptx::Function &m_original;
    ptx::ControlFlow m_flow;
    std::vector<bool> m_repeats; ///< For each basic block, whether it may be in a loop.
    std::vector<ptx::Register> m_registers;
    std::vector<std::vector<std::uint32_t>> m_writers;
    std::vector<std::vector<std::uint32_t>> m_readers;
    std::vector<std::vector<ptx::Instruction>> m_replacements;
};

/// Turns a `mul` and the `add` or `sub` of its result into `fma`, where ptxas does.
void fuseProducts(FunctionRewriter &rewriter);

/// Turns `[base + index * size]`, which PTX computes in 64 bits for each lane, into one operand.
void foldIndexing(FunctionRewriter &rewriter, const ptx::Program &program);

/// Makes the rewritings that suit the build. See LoweringOptions::literal.
RewrittenFunction revise(const ptx::Program &program, const ptx::Function &original, bool literal);

} // namespace warpglass::sim
