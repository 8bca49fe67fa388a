#include "core/estimate/Peephole.h"

#include "core/base/Text.h"
#include "core/estimate/RegisterFacts.h"
#include "core/sim/decode/FunctionRewriter.h"
#include "core/sim/decode/Syntax.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <utility>

namespace warpglass::estimate {
namespace {

using Kind = ptx::Operand::Kind;

bool isLogic(const ptx::Instruction &instruction)
{
    const std::string_view opcode = instruction.opcode();
    return isOneOf(opcode, {"and", "or", "xor", "not"});
}

bool addsIntegers(const ptx::Instruction &instruction)
{
    return instruction.spelling.starts_with("add.s") || instruction.spelling == "sub.s32";
}

/// The `mul.wide` or `shl` that scales an index, or the `cvt` that widens one.
bool preparesIndex(const ptx::Instruction &instruction)
{
    const bool isByNumber = instruction.operands.back().kind == Kind::Integer;
    return instruction.spelling.starts_with("mul.wide") || (instruction.opcode() == "shl" && isByNumber)
           || instruction.spelling == "cvt.s64.s32";
}

class PeepholePass
{
public:
    PeepholePass(const ptx::Program &program, const ptx::Function &function, const Calibration &costs,
                 std::span<MachineInstruction> code)
        : m_program(program)
        , m_function(function)
        , m_costs(costs)
        , m_code(code)
        , m_facts(factsOf(program, function))
        , m_uses(function)
        , m_hasAbsorbed(code.size())
    {}

    void run()
    {
        sim::fuseProducts(m_uses);
        for (std::uint32_t index = 0; index < m_uses.size(); ++index) {
            fuse(index);
            describeAtomic(index);
        }
        const ptx::ControlFlow flow = ptx::controlFlowOf(m_function);
        for (const std::uint32_t number : flow.order) {
            const ptx::BasicBlock &block = flow.blocks[number];
            joinSharedAccesses(block);
            if (std::ranges::count(block.successors, number) != 0 && isUnrolledAgain(block)) {
                unroll(block);
            }
        }
    }

private:
    const ptx::Instruction &at(std::uint32_t index) const { return m_uses.at(index); }

    /// Makes an instruction free if all that read its result can do its work too.
    void fuse(std::uint32_t index)
    {
        const ptx::Instruction &instruction = at(index);
        const auto isProduct = [](const ptx::Instruction &part) { return part.opcode() == "mul"; };
        if (isProduct(instruction) && std::ranges::none_of(m_uses.replacementOf(index), isProduct)) {
            m_code[index].cost = {};
        }
        if (!sim::writesFirstOperand(instruction) || m_uses.definitionOf(instruction.operands[0]) != index) {
            return;
        }
        const std::vector<std::uint32_t> &readers = m_uses.readersOf(instruction.operands[0]);
        const auto takesItIn = [&](std::uint32_t reader) { return canAbsorb(reader, index, readers.size()); };
        if (!std::ranges::all_of(readers, takesItIn) || m_code[index].isAccess) {
            return;
        }
        m_code[index].cost = {};
        for (const std::uint32_t reader : readers) {
            m_hasAbsorbed[reader] = !preparesIndex(at(reader));
            if (at(reader).spelling == "add.s64" && preparesIndex(instruction)) {
                m_code[reader].cost = costOfIndexing(m_costs);
            }
        }
    }

    /// The machine's additions and logic have three sources, and an addition can scale one.
    bool canAbsorb(std::uint32_t reader, std::uint32_t index, std::size_t readerCount) const
    {
        const ptx::Instruction &first = at(index);
        const ptx::Instruction &second = at(reader);
        if (preparesIndex(first)) {
            return !m_hasAbsorbed[reader]
                   && (addsIntegers(second) || (first.opcode() == "cvt" && preparesIndex(second)));
        }
        const bool isSingle = readerCount == 1 && m_uses.follows(index, reader) && !m_hasAbsorbed[reader]
                              && !m_hasAbsorbed[index];
        return isSingle
               && ((isLogic(first) && isLogic(second)) || (addsIntegers(first) && addsIntegers(second)));
    }

    void describeAtomic(std::uint32_t index)
    {
        const ptx::Instruction &instruction = at(index);
        if (instruction.opcode() != "atom" && instruction.opcode() != "red") {
            return;
        }
        MachineInstruction &atomic = m_code[index];
        const ptx::Operand &value = instruction.operands.back();
        const bool exchanges = sim::hasModifier(instruction, "cas") || sim::hasModifier(instruction, "exch");
        atomic.isFloatAtomic = std::ranges::any_of(sim::typesOf(instruction), ptx::isFloat);
        atomic.isAggregated = !atomic.isFloatAtomic && !exchanges
                              && factsOf(m_program, *sim::addressIn(instruction), m_facts).isUniform;
        atomic.countsLanes =
            sim::hasModifier(instruction, "add") && value.kind == Kind::Integer && value.value == 1;
    }

    /// The instructions of accesses with one spelling and one base, by their offsets.
    using Neighbours = std::map<std::int64_t, std::uint32_t>;

    void joinSharedAccesses(const ptx::BasicBlock &block)
    {
        std::map<std::tuple<std::string_view, Kind, std::uint32_t>, Neighbours> open;
        const auto close = [&] {
            for (const auto &[base, neighbours] : std::exchange(open, {})) {
                join(neighbours);
            }
        };
        for (std::uint32_t index = block.begin; index < block.end; ++index) {
            const ptx::Instruction &instruction = at(index);
            const bool isPlain = instruction.spelling.starts_with("ld.shared.")
                                 || instruction.spelling.starts_with("st.shared.");
            const bool isOfOtherKind =
                !open.empty() && !std::get<0>(open.begin()->first).starts_with(instruction.opcode());
            if (isBlockBarrier(instruction) || (isPlain && isOfOtherKind)) {
                close();
            }
            if (isPlain && !instruction.guard
                && instruction.spelling.rfind('.') == std::string_view("ld.shared").size()) {
                const ptx::Operand &address = *sim::addressIn(instruction);
                open[{instruction.spelling, address.kind, address.index}].try_emplace(address.value, index);
            }
        }
        close();
    }

    void join(const Neighbours &neighbours)
    {
        for (const auto &[offset, leader] : neighbours) {
            const unsigned bytes = ptx::sizeOf(sim::typesOf(at(leader)).back());
            unsigned width = factsOf(m_program, *sim::addressIn(at(leader)), m_facts).alignment;
            const auto partsIn = [&, first = offset](unsigned span) {
                return std::ranges::subrange(neighbours.lower_bound(first),
                                             neighbours.lower_bound(first + span));
            };
            while (width > bytes && std::ranges::distance(partsIn(width)) * bytes != width) {
                width /= 2;
            }
            if (width <= bytes || bytes < 4 || m_code[leader].isJoined) {
                continue;
            }
            m_code[leader].joinedBytes = static_cast<std::uint8_t>(width);
            for (const std::uint32_t part : partsIn(width) | std::views::values | std::views::drop(1)) {
                MachineInstruction &joined = m_code[part];
                std::ranges::copy(std::exchange(joined.targets, {}),
                                  std::back_inserter(m_code[leader].targets));
                joined = {.line = joined.line, .isJoined = true};
            }
        }
    }

    static bool isCounterStep(const ptx::Instruction &instruction)
    {
        const auto &operands = instruction.operands;
        return addsIntegers(instruction) && operands.size() == 3 && operands[1].kind == Kind::Register
               && operands[0].index == operands[1].index && operands[2].kind == Kind::Integer;
    }

    /// The front end unrolls a counted loop four times, and ptxas does so again if it is still short.
    bool isUnrolledAgain(const ptx::BasicBlock &block) const
    {
        constexpr std::uint32_t longest = 48;
        const std::optional<ptx::Operand> &guard = at(block.end - 1).guard;
        const auto test = guard ? m_uses.definitionOf(*guard) : std::nullopt;
        const auto body = std::span(m_function.instructions).subspan(block.begin, block.end - block.begin);
        const auto countsInFours = [](const ptx::Instruction &instruction) {
            return isCounterStep(instruction) && std::abs(instruction.operands[2].value) == 4
                   && instruction.spelling == "add.s32";
        };
        const auto stalls = [](const MachineInstruction &instruction) { return instruction.cost.stalls; };
        return test && at(*test).spelling == "setp.ne.s32" && body.size() <= longest
               && std::ranges::any_of(body, countsInFours) && std::ranges::none_of(body, isBlockBarrier)
               && std::ranges::none_of(m_code.subspan(block.begin, body.size() - 1), stalls);
    }

    /// Registers are too few for all loads of four rounds to be in flight at once.
    void unroll(const ptx::BasicBlock &block)
    {
        constexpr double rounds = 4;
        constexpr double overlappedShare = 0.65;
        const auto body = std::span(m_function.instructions).subspan(block.begin, block.end - block.begin);
        const bool stores = std::ranges::count(body, "st", &ptx::Instruction::opcode) != 0;
        const std::uint32_t test = *m_uses.definitionOf(*at(block.end - 1).guard);
        for (std::uint32_t index = block.begin; index < block.end; ++index) {
            MachineInstruction &instruction = m_code[index];
            instruction.latencyShare = stores ? 1 : overlappedShare;
            if (index == test || index + 1 == block.end || isCounterStep(at(index))) {
                instruction.cost.demand.add(instruction.cost.demand, 1 / rounds - 1);
                instruction.cost.latency /= rounds;
            }
        }
    }

    const ptx::Program &m_program;
    const ptx::Function &m_function;
    const Calibration &m_costs;
    std::span<MachineInstruction> m_code;
    std::vector<RegisterFacts> m_facts;
    sim::FunctionRewriter m_uses;
    std::vector<bool> m_hasAbsorbed;
};

} // namespace

void applyPeepholes(const ptx::Program &program, const ptx::Function &function, const Calibration &costs,
                    std::span<MachineInstruction> code)
{
    PeepholePass(program, function, costs, code).run();
}

} // namespace warpglass::estimate
