#include "core/analysis/unset/ShadowInstruction.h"

#include "core/base/Containers.h"
#include "core/base/Text.h"
#include "core/sim/decode/Syntax.h"
#include "core/sim/ops/FloatFormat.h"

#include <algorithm>
#include <ranges>

namespace warpglass::analysis {
namespace {

using Kind = ptx::Operand::Kind;

std::uint8_t bitsOf(ptx::DataType type)
{
    return type == ptx::DataType::Pred ? 1 : std::min(64U, 8 * ptx::sizeOf(type));
}

/// `printf` gets its values in a struct on the stack, which the stores just before the call fill.
bool storesForPrintf(const sim::Kernel &kernel, InstructionSite site)
{
    const ptx::Function &function = functionOf(kernel, site.routine);
    const ptx::Operand &place = function.instructions[site.instruction].operands.front();
    const auto holdsPlace = [&](const LocalDeclaration &local) {
        return static_cast<std::uint64_t>(place.value - local.offset) < local.bytes;
    };
    if (!isStackAddress(function, place) || std::ranges::any_of(function.locals, holdsPlace)) {
        return false;
    }
    constexpr std::size_t farthest = 128;
    const auto following = function.instructions | std::views::drop(site.instruction);
    for (const ptx::Instruction &next : following | std::views::take(farthest)) {
        if (const auto call = sim::callPartsOf(next); call || next.opcode() == "bra") {
            return call && call->target->kind == Kind::Function
                   && kernel.program->functions[call->target->index].name == "vprintf";
        }
    }
    return false;
}

class ShadowDecoder
{
public:
    ShadowDecoder(const sim::Kernel &kernel, InstructionSite site)
        : m_routine(kernel.routines[site.routine])
        , m_function(functionOf(kernel, site.routine))
        , m_instruction(m_function.instructions.at(site.instruction))
        , m_opcode(m_instruction.opcode())
        , m_types(typesOf(m_instruction))
    {}

    ShadowInstruction read()
    {
        readOperands();
        if (m_opcode == "ld" || m_opcode == "st") {
            readTransfer();
        } else if (m_opcode == "mov" || m_opcode == "cvt") {
            readMove();
        } else if (m_opcode == "shfl") {
            readShuffle();
        } else if (m_opcode == "vote" || m_opcode == "redux" || m_opcode == "match") {
            readPooling();
        } else if (m_opcode == "atom" || m_opcode == "red") {
            m_step.useOfSources = UseKind::Atomic;
        } else if (isOneOf(m_opcode, {"brx", "call", "bar", "barrier"})) {
            m_step.useOfSources = UseKind::Condition;
        } else {
            m_step.rule = ruleOfOpcode();
            m_step.losesDefinedness = m_opcode.ends_with("mma") || m_opcode.ends_with("matrix")
                                      || m_opcode == "cp" || hasModifier(m_instruction, "cc");
        }
        return std::move(m_step);
    }

private:
    OperandSlice pieceOf(const ptx::Operand &term) const
    {
        if (term.kind != Kind::Register || !m_routine.registers[term.index]) {
            return {.number = static_cast<std::uint64_t>(term.value)};
        }
        const ptx::DataType type = m_function.registers[term.index].type;
        return {.row = rowNumber(*m_routine.registers[term.index]),
                .rows = static_cast<std::uint8_t>(sim::rowsOf(type)),
                .bits = bitsOf(type),
                .isPredicate = type == ptx::DataType::Pred,
                .isNegated = term.negated};
    }

    void readOperands()
    {
        if (m_instruction.guard) {
            m_step.guard = pieceOf(*m_instruction.guard);
        }
        for (const ptx::Operand &operand : m_instruction.operands) {
            const bool isTarget =
                &operand == m_instruction.operands.data() && sim::writesFirstOperand(m_instruction);
            auto &values = isTarget ? m_step.targets : m_step.sources;
            auto &pieces = operand.bracketed ? m_step.addresses : values;
            sim::forEachTerm(operand, [&](const ptx::Operand &term) { pieces.push_back(pieceOf(term)); });
        }
    }

    /// Parameters are rows, so loading or storing one is a copy.
    void readTransfer()
    {
        const bool loads = m_opcode == "ld";
        const ptx::Operand &place = m_instruction.operands[loads ? 1 : 0];
        m_step.storedBytes = loads ? 0 : ptx::sizeOf(m_types.front()) * m_step.sources.size();
        const auto parameter = m_routine.parameters.find(place.index);
        if (place.kind != Kind::Variable || parameter == m_routine.parameters.end()) {
            return;
        }
        const unsigned bytes = ptx::sizeOf(m_types.front());
        auto &parts = loads ? m_step.sources : m_step.targets;
        const std::size_t count = (loads ? m_step.targets : m_step.sources).size();
        const std::uint64_t end = std::uint64_t{parameter->second.count} * 4;
        for (std::uint64_t offset = place.value; parts.size() < count; offset += bytes) {
            if (offset >= end || end - offset < bytes) {
                parts.emplace_back();
                continue;
            }
            parts.push_back(
                {.row = static_cast<std::uint32_t>(rowNumber(parameter->second.first) + offset / 4),
                 .rows = static_cast<std::uint8_t>(sim::rowsFor(bytes)),
                 .firstBit = static_cast<std::uint8_t>(offset % 4 * 8),
                 .bits = bitsOf(m_types.front()),
                 .sharesRow = bytes < 4});
        }
        m_step.rule = PropagationRule::Copy;
    }

    void readMove()
    {
        const std::size_t sources = m_step.sources.size();
        const std::size_t targets = m_step.targets.size();
        if (m_opcode == "mov") {
            m_step.onlyMoves = true;
            if (sources == targets) {
                m_step.rule = PropagationRule::Copy;
            } else if (m_types.front() != ptx::DataType::B128) {
                m_step.rule = targets == 1 ? PropagationRule::Pack : PropagationRule::Unpack;
            }
        } else if (sources == 1 && std::ranges::all_of(m_types, ptx::isInteger)) {
            m_step.rule = PropagationRule::Copy;
            m_step.sources.front().bits = bitsOf(m_types.back());
            m_step.targets.front().bits = bitsOf(m_types.front());
        } else if (sources == 2 && sim::isHalfPair(m_types.front())) {
            m_step.rule = PropagationRule::IntoHalves;
        }
    }

    void readPooling()
    {
        m_step.isCollective = true;
        if (m_opcode != "vote" || hasModifier(m_instruction, "uni")) {
            return;
        }
        m_step.rule = hasModifier(m_instruction, "any") ? PropagationRule::Or : PropagationRule::And;
        m_step.rule = hasModifier(m_instruction, "ballot") ? PropagationRule::Pack : m_step.rule;
    }

    void readShuffle()
    {
        constexpr std::array directions{"up", "down", "bfly", "idx"};
        const auto *direction = std::ranges::find_if(
            directions, [&](const char *name) { return hasModifier(m_instruction, name); });
        m_step.rule = PropagationRule::Shuffle;
        m_step.isCollective = true;
        m_step.direction = static_cast<sim::ShuffleDirection>(direction - directions.begin());
    }

    PropagationRule ruleOfOpcode() const
    {
        if (!m_types.empty() && std::ranges::all_of(m_types, sim::isHalfPair) && m_opcode != "setp") {
            return PropagationRule::Halves;
        }
        if ((m_opcode == "mul" || m_opcode == "mad" || m_opcode == "mul24")
            && std::ranges::all_of(m_types, ptx::isInteger)) {
            return PropagationRule::Product;
        }
        static const std::map<std::string_view, PropagationRule> rules{
            {"and", PropagationRule::And},       {"or", PropagationRule::Or},
            {"xor", PropagationRule::Xor},       {"not", PropagationRule::Copy},
            {"shl", PropagationRule::ShiftLeft}, {"shr", PropagationRule::ShiftRight},
            {"selp", PropagationRule::Select},   {"prmt", PropagationRule::Permute},
            {"bfi", PropagationRule::Insert},    {"bfe", PropagationRule::Extract},
            {"ret", PropagationRule::Return}};
        const bool hasSpecialMode = m_opcode == "prmt" && m_instruction.spelling != "prmt.b32";
        return hasSpecialMode ? PropagationRule::Spread : valueOr(rules, m_opcode, PropagationRule::Spread);
    }

    const sim::Routine &m_routine;
    const ptx::Function &m_function;
    const ptx::Instruction &m_instruction;
    std::string_view m_opcode;
    std::vector<ptx::DataType> m_types;
    ShadowInstruction m_step;
};

} // namespace

ShadowInstruction shadowInstructionAt(const sim::Kernel &kernel, InstructionSite site)
{
    ShadowInstruction step = ShadowDecoder(kernel, site).read();
    if (functionOf(kernel, site.routine).instructions[site.instruction].opcode() == "st"
        && storesForPrintf(kernel, site)) {
        step.useOfSources = UseKind::Output;
    }
    return step;
}

} // namespace warpglass::analysis
