// The counts are those of the code that ptxas makes for compute capability 9.0.

#include "core/estimate/InstructionCost.h"

#include "core/base/Text.h"
#include "core/sim/Limits.h"
#include "core/sim/decode/Syntax.h"

#include <algorithm>
#include <cstdio>

namespace warpglass::estimate {
namespace {

using ptx::DataType;
using sim::hasModifier;

/// A sequence of machine instructions: how many go to each pipe, and how many lie on its longest chain.
struct InstructionMix
{
    double floats = 0;
    double logic = 0;
    double additions = 0; ///< Of integers, which either of the two pipes can do.
    double products = 0;
    double doubles = 0;
    double specials = 0;
    double others = 0; ///< These only need to be issued.
    double chain = 1;  ///< Of the arithmetic ones.
    bool branches = false;
};

InstructionCost priced(const InstructionMix &mix, const Calibration &costs)
{
    using enum Bottleneck;
    InstructionCost cost{.stalls = mix.branches};
    const double count =
        mix.floats + mix.logic + mix.additions + mix.products + mix.doubles + mix.specials + mix.others;
    cost.demand[Issue] = count * costs[Cost::Issue];
    cost.demand[Fp32] =
        (mix.floats + mix.additions / 2) * costs[Cost::Float] + mix.products * costs[Cost::Product];
    cost.demand[Integer] = (mix.logic + mix.additions / 2) * costs[Cost::Integer];
    cost.demand[Fp64] = mix.doubles * costs[Cost::Double];
    cost.demand[SpecialFunctions] = mix.specials * costs[Cost::Special];
    cost.latency = mix.chain * costs[mix.doubles > 0 ? Cost::DoubleLatency : Cost::ArithmeticLatency]
                   + mix.specials * costs[Cost::SpecialLatency]
                   + (mix.branches ? costs[Cost::BranchLatency] : 0);
    return cost;
}

InstructionMix mixOfFunction(const ptx::Instruction &instruction, bool isDouble)
{
    const bool isApproximate = hasModifier(instruction, "approx") || hasModifier(instruction, "full");
    const bool divides = instruction.opcode() == "div";
    if (isDouble) {
        return isApproximate && hasModifier(instruction, "ftz")
                   ? InstructionMix{.specials = 1, .chain = 0}
                   : InstructionMix{
                         .logic = 2, .doubles = 8, .specials = 1, .others = 5, .chain = 8, .branches = true};
    }
    if (!isApproximate) {
        return {.floats = divides ? 5.0 : 4.0,
                .logic = 1,
                .specials = 1,
                .others = 4,
                .chain = 5,
                .branches = true};
    }
    // Without .ftz, tiny values are scaled before and after.
    const bool isAngle = isOneOf(instruction.opcode(), {"sin", "cos"});
    const double scalings = isAngle || hasModifier(instruction, "ftz") ? 0 : 2;
    const double floats = scalings + (isAngle || divides ? 1 : 0);
    return {.floats = floats, .logic = scalings / 2, .specials = 1, .chain = floats + scalings};
}

InstructionMix mixOfFloats(const ptx::Instruction &instruction, DataType type)
{
    const std::string_view opcode = instruction.opcode();
    if (isOneOf(opcode, {"div", "rcp", "sqrt", "rsqrt", "sin", "cos", "ex2", "lg2", "tanh"})) {
        return mixOfFunction(instruction, type == DataType::F64);
    }
    if (isOneOf(opcode, {"neg", "abs"})) {
        return {.chain = 0}; // The reader's operand has these for free.
    }
    if (opcode == "selp" || opcode == "copysign") {
        return {.logic = type == DataType::F64 ? 2.0 : 1.0};
    }
    if (type == DataType::F64) {
        return {.doubles = 1};
    }
    return isOneOf(opcode, {"add", "sub", "mul", "fma", "mad"}) ? InstructionMix{.floats = 1}
                                                                : InstructionMix{.logic = 1};
}

InstructionMix mixOfIntegers(const ptx::Instruction &instruction, DataType type)
{
    const std::string_view opcode = instruction.opcode();
    const double words = type != DataType::Pred && ptx::sizeOf(type) == 8 ? 2 : 1;
    if (type == DataType::Pred) {
        return {.chain = 0}; // A comparison or a branch takes another predicate along.
    }
    if (opcode == "div" || opcode == "rem") {
        if (instruction.operands.back().kind == ptx::Operand::Kind::Integer) {
            return {.logic = 2 * words, .products = 2 * words * words, .chain = 4};
        }
        const double signs = ptx::isSigned(type) ? 5 : 0;
        return words > 1 ? InstructionMix{.logic = 20,
                                          .additions = 20,
                                          .products = 30,
                                          .specials = 3,
                                          .chain = 40,
                                          .branches = true}
                         : InstructionMix{
                               .logic = 4 + signs, .additions = 5, .products = 6, .specials = 3, .chain = 14};
    }
    if (isOneOf(opcode, {"mul", "mad", "madc", "mul24", "mad24", "dp4a", "dp2a"})) {
        const bool isWide = hasModifier(instruction, "wide") || hasModifier(instruction, "hi");
        return words > 1 ? InstructionMix{.additions = 1, .products = isWide ? 8.0 : 3.0, .chain = 3}
                         : InstructionMix{.products = 1};
    }
    if (isOneOf(opcode, {"popc", "clz", "brev", "bfind"})) {
        return {.specials = words, .chain = 0};
    }
    return isOneOf(opcode, {"add", "sub", "neg", "shl"}) ? InstructionMix{.additions = words, .chain = words}
                                                         : InstructionMix{.logic = words};
}

InstructionMix mixOfConversion(DataType to, DataType from)
{
    if (ptx::isInteger(to) && ptx::isInteger(from)) {
        const bool needsSign = ptx::sizeOf(to) > ptx::sizeOf(from) && ptx::isSigned(from);
        return needsSign ? InstructionMix{.logic = 1} : InstructionMix{.chain = 0};
    }
    const bool isQuick =
        (to == DataType::F32 && ptx::isInteger(from) && ptx::sizeOf(from) == 4)
        || (ptx::isFloat(to) && ptx::isFloat(from) && ptx::sizeOf(to) + ptx::sizeOf(from) == 6);
    return isQuick ? InstructionMix{.logic = 1} : InstructionMix{.specials = 1, .chain = 0};
}

InstructionCost costOfMatrixProduct(const ptx::Instruction &instruction, const Calibration &costs)
{
    const std::size_t shape = instruction.spelling.find(".m", instruction.spelling.find(".aligned"));
    unsigned rows = 0;
    unsigned columns = 0;
    unsigned depth = 0;
    std::sscanf(&instruction.spelling[std::min(shape, instruction.spelling.size())], ".m%3un%3uk%3u", &rows,
                &columns, &depth);
    const double warps = instruction.opcode() == "wgmma" ? sim::limits::warpsPerWarpgroup : 1;
    double units = 2.0 * rows * columns * depth / warps / tensorUnitOperations;
    for (const auto &[type, factor] : {std::pair("tf32", 2.0),
                                       {"f64", 8},
                                       {"s8", 0.5},
                                       {"u8", 0.5},
                                       {"sp", 0.5},
                                       {"sp::ordered_metadata", 0.5}}) {
        units *= hasModifier(instruction, type) ? factor : 1;
    }
    InstructionCost cost = priced({.others = std::max(units / 2, 1.0), .chain = 0}, costs);
    cost.demand[Bottleneck::Tensor] = units * costs[Cost::Tensor];
    cost.latency = costs[Cost::TensorLatency] * (1 + std::max(units - 1, 0.0) / 2);
    return cost;
}

InstructionCost waitingCost(Cost latency, const Calibration &costs)
{
    InstructionCost cost = priced({.others = 1, .chain = 0}, costs);
    cost.latency = costs[latency];
    return cost;
}

/// For what neither computes nor touches memory.
std::optional<InstructionCost> costOfControl(const ptx::Instruction &instruction, const Calibration &costs)
{
    const std::string_view opcode = instruction.opcode();
    if (isOneOf(opcode, {"shfl", "match", "redux"})) {
        InstructionCost cost = waitingCost(Cost::ShuffleLatency, costs);
        cost.demand[Bottleneck::SharedMemory] = costs[Cost::Shuffle];
        return cost;
    }
    if (isBlockBarrier(instruction)) {
        InstructionCost cost = priced({.others = 1, .chain = 0}, costs);
        cost.demand[Bottleneck::Barriers] = costs[Cost::Barrier];
        return cost;
    }
    if (opcode == "fence" || opcode == "membar") {
        InstructionCost cost =
            waitingCost(hasModifier(instruction, "cta") ? Cost::L1Latency : Cost::DramLatency, costs);
        cost.stalls = true;
        return cost;
    }
    if (isOneOf(opcode, {"bra", "brx", "call", "ret", "exit"})) {
        InstructionCost cost = priced({.others = 1, .chain = 0, .branches = true}, costs);
        cost.latency -= costs[Cost::ArithmeticLatency];
        return cost;
    }
    return std::nullopt;
}

/// Arguments and constants at a fixed place are mostly operands of the instructions that use them.
InstructionCost costOfMove(const ptx::Instruction &instruction, const Calibration &costs)
{
    const ptx::Operand &source = instruction.operands.back();
    if (source.kind == ptx::Operand::Kind::Special) {
        return waitingCost(Cost::ShuffleLatency, costs);
    }
    const bool isArgument = instruction.opcode() == "ld" && hasModifier(instruction, "param");
    return isArgument ? priced({.others = 0.5}, costs) : InstructionCost();
}

} // namespace

bool isBlockBarrier(const ptx::Instruction &instruction)
{
    if (instruction.opcode() == "wgmma") {
        return hasModifier(instruction, "wait_group");
    }
    return isOneOf(instruction.opcode(), {"bar", "barrier"}) && !hasModifier(instruction, "warp")
           && !hasModifier(instruction, "cluster");
}

bool touchesMemory(const ptx::Instruction &instruction)
{
    const ptx::Operand *address = sim::addressIn(instruction);
    return address != nullptr && !hasModifier(instruction, "param")
           && (!hasModifier(instruction, "const") || address->kind != ptx::Operand::Kind::Variable);
}

InstructionCost costOfIndexing(const Calibration &costs)
{
    return priced({.products = 1}, costs);
}

InstructionCost costOf(const ptx::Instruction &instruction, const Calibration &costs)
{
    const std::string_view opcode = instruction.opcode();
    if (touchesMemory(instruction)) {
        return priced({.others = opcode == "wmma" ? 4.0 : 1.0, .chain = 0}, costs);
    }
    if (opcode.ends_with("mma")) {
        return costOfMatrixProduct(instruction, costs);
    }
    if (const std::optional<InstructionCost> cost = costOfControl(instruction, costs)) {
        return *cost;
    }
    const std::vector<DataType> types = sim::typesOf(instruction);
    if (types.empty() || instruction.operands.empty()) {
        return priced({.others = 1}, costs);
    }
    if (isOneOf(opcode, {"mov", "cvta", "ld", "st"})) {
        return costOfMove(instruction, costs);
    }
    if (opcode == "cvt") {
        return priced(hasModifier(instruction, "sat") && types.front() == types.back()
                          ? InstructionMix{.floats = 1}
                          : mixOfConversion(types.front(), types.back()),
                      costs);
    }
    return priced(ptx::isFloat(types.back()) ? mixOfFloats(instruction, types.back())
                                             : mixOfIntegers(instruction, types.back()),
                  costs);
}

} // namespace warpglass::estimate
