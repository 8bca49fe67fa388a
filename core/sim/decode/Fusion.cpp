// ptxas turns a product and a sum into one `fma`, which rounds once. These rules come from its output:
//
// - Neither instruction names a rounding mode, and nothing is done with the product but to add or subtract
// it.
// - The product and its sums are in one basic block of the machine code, unless a factor is a constant.
// - Products with one sum go first. Then the sums choose in order, and prefer the product with fewer
//   sums, or else the left one. A product that a sum turns down is not fused from then on.

#include "core/base/Text.h"
#include "core/sim/decode/FunctionRewriter.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <map>
#include <span>

namespace warpglass::sim {
namespace {

using Kind = ptx::Operand::Kind;

struct FusableFormat
{
    std::string_view name;
    ptx::DataType type;
    std::string_view bitType;
    std::uint64_t signs;
};

constexpr auto formats = std::to_array<FusableFormat>({
    {"f32", ptx::DataType::F32, "b32", 0x80000000},
    {"f64", ptx::DataType::F64, "b64", 1ULL << 63},
    {"f16", ptx::DataType::F16, "b16", 0x8000},
    {"bf16", ptx::DataType::BF16, "b16", 0x8000},
    {"f16x2", ptx::DataType::F16x2, "b32", 0x80008000},
    {"bf16x2", ptx::DataType::BF16x2, "b32", 0x80008000},
});

/// An `add` or `sub` that has a product as one of its terms.
struct Sum
{
    std::uint32_t index = 0;
    unsigned term = 1;    ///< The operand that the product is.
    bool negated = false; ///< On its way there, or by being subtracted.
    bool isFused = false;
};

struct Product
{
    std::uint32_t index = 0;
    const FusableFormat *format = nullptr;
    bool flushes = false;
    std::vector<Sum> sums;
    std::vector<std::uint32_t> relays; ///< The `mov`, `neg` and `abs` that pass it on.
    bool isSquare = false;
    bool isTurnedDown = false;

    std::string spelling(std::string_view opcode, bool saturates = false) const
    {
        return std::string(opcode) + (flushes ? ".ftz" : "") + (saturates ? ".sat." : ".")
               + std::string(format->name);
    }
};

/// Whether the machine code of an instruction has branches, as for a division's slow cases.
bool hidesBranches(const ptx::Instruction &instruction)
{
    const std::string_view opcode = instruction.opcode();
    const std::string &spelling = instruction.spelling;
    if (isOneOf(opcode, {"div", "rem", "rcp", "sqrt"})) {
        return !contains(spelling, ".approx") && !contains(spelling, ".full") && !spelling.ends_with(".u32");
    }
    return opcode == "call" || opcode == "membar" || opcode == "fence" || spelling == "rsqrt.approx.f64"
           || (instruction.guard && (opcode == "ld" || opcode == "st"));
}

bool isSameRegister(const ptx::Operand &a, const ptx::Operand &b)
{
    return a.kind == Kind::Register && b.kind == Kind::Register && a.index == b.index;
}

bool isNumber(const ptx::Operand &operand)
{
    return operand.kind == Kind::Integer || operand.kind == Kind::Float32 || operand.kind == Kind::Float64;
}

/// The `mul` that a fast division by a number becomes. ptxas works the reciprocal out exactly.
std::optional<ptx::Instruction> withDivisorInverted(const FunctionRewriter &rewriter,
                                                    const ptx::Instruction &division)
{
    const std::string &spelling = division.spelling;
    if ((!spelling.starts_with("div.approx.") && !spelling.starts_with("div.full."))
        || division.operands.size() != 3) {
        return std::nullopt;
    }
    const auto definition = rewriter.definitionOf(division.operands[2]);
    const bool isMoved = definition && rewriter.at(*definition).opcode() == "mov";
    const ptx::Operand &divisor = isMoved ? rewriter.at(*definition).operands.back() : division.operands[2];
    const float reciprocal = 1 / std::bit_cast<float>(static_cast<std::uint32_t>(divisor.value));
    if (divisor.kind != Kind::Float32 || !std::isnormal(reciprocal)) {
        return std::nullopt;
    }
    ptx::Instruction product = division;
    product.spelling = "mul" + spelling.substr(spelling.find('.', 4));
    product.operands[2] = {.kind = Kind::Float32, .value = std::bit_cast<std::uint32_t>(reciprocal)};
    return product;
}

/// Any other fast division is a product with the approximate reciprocal.
constexpr std::string_view fastDivision = "div.approx.ftz.f32";

class ProductFinder
{
public:
    explicit ProductFinder(const FunctionRewriter &rewriter)
        : m_rewriter(rewriter)
        , m_branchesBefore(rewriter.size() + 1)
    {
        for (std::uint32_t index = 0; index < rewriter.size(); ++index) {
            m_branchesBefore[index + 1] =
                m_branchesBefore[index] + (hidesBranches(rewriter.at(index)) ? 1 : 0);
        }
    }

    /// The product that an instruction makes, if sums are all that use it.
    std::optional<Product> productAt(std::uint32_t index, const ptx::Instruction &instruction) const
    {
        const bool divides = instruction.spelling == fastDivision;
        if ((instruction.opcode() != "mul" && !divides) || instruction.operands.size() != 3) {
            return std::nullopt;
        }
        const std::string spelling = divides ? "mul.ftz.f32" : instruction.spelling;
        const bool travels =
            !divides && (isConstant(instruction.operands[1]) || isConstant(instruction.operands[2]));
        for (const FusableFormat &format : formats) {
            Product product{index, &format, spelling.starts_with("mul.ftz")};
            product.isSquare = !divides && isSameRegister(instruction.operands[1], instruction.operands[2]);
            if (spelling == product.spelling("mul") && collectSums(product, travels) && canBeFused(product)) {
                return product;
            }
        }
        return std::nullopt;
    }

private:
    /// A number, a kernel's argument or a `__constant__` at a fixed place, none of which needs a register.
    bool isConstant(const ptx::Operand &operand, bool looksThroughSign = true) const
    {
        const auto definition = m_rewriter.definitionOf(operand);
        if (!definition || m_rewriter.at(*definition).operands.size() != 2) {
            return isNumber(operand);
        }
        const ptx::Instruction &writer = m_rewriter.at(*definition);
        const ptx::Operand &source = writer.operands[1];
        if (writer.opcode() == "ld" && source.kind == Kind::Variable) {
            const ptx::Function &function = m_rewriter.original();
            return writer.spelling.starts_with("ld.const")
                   || (function.isKernel && std::ranges::count(function.parameters, source.index) != 0);
        }
        return (writer.opcode() == "mov" && isNumber(source))
               || (writer.opcode() == "neg" && looksThroughSign && isConstant(source, false));
    }

    /// A `mov` may carry a value into a loop's next round, so nothing travels far by way of one.
    bool reaches(std::uint32_t writer, std::uint32_t reader, bool travels) const
    {
        return (m_rewriter.follows(writer, reader) && m_branchesBefore[writer] == m_branchesBefore[reader])
               || (travels && m_rewriter.at(writer).opcode() != "mov"
                   && m_rewriter.at(reader).opcode() != "mov");
    }

    static bool isSum(const ptx::Instruction &use, const Product &product)
    {
        const std::string_view opcode = use.opcode();
        return (opcode == "add" || opcode == "sub") && use.operands.size() == 3
               && (use.spelling == product.spelling(opcode)
                   || use.spelling == product.spelling(opcode, true));
    }

    static bool isRelay(const ptx::Instruction &use, const Product &product)
    {
        const bool negates =
            use.spelling == product.spelling("neg") && product.format->type != ptx::DataType::BF16x2;
        const bool changesNothing = product.isSquare && product.format->type == ptx::DataType::F32
                                    && use.spelling == product.spelling("abs");
        return (negates || changesNothing || use.opcode() == "mov") && use.operands.size() == 2
               && use.operands[1].items.empty();
    }

    /// False if the value has a use that is no sum, or that is out of reach.
    bool collectSums(Product &product, bool travels) const
    {
        std::vector<std::pair<std::uint32_t, bool>> pending{{product.index, false}};
        while (!pending.empty()) {
            const auto [writer, negated] = pending.back();
            pending.pop_back();
            const ptx::Operand &value = m_rewriter.at(writer).operands[0];
            if (m_rewriter.definitionOf(value) != writer) {
                return false;
            }
            for (const std::uint32_t reader : m_rewriter.readersOf(value)) {
                const ptx::Instruction &use = m_rewriter.at(reader);
                if (!reaches(writer, reader, travels) || (!isSum(use, product) && !isRelay(use, product))) {
                    return false;
                }
                if (use.operands.size() == 2) {
                    product.relays.push_back(reader);
                    pending.emplace_back(reader, isNegatedAfter(use, negated));
                } else {
                    product.sums.push_back(sumAt(reader, value, negated));
                }
            }
        }
        std::ranges::sort(product.sums, {}, &Sum::index);
        return true;
    }

    static bool isNegatedAfter(const ptx::Instruction &relay, bool negated)
    {
        return relay.opcode() != "abs" && negated != (relay.opcode() == "neg");
    }

    Sum sumAt(std::uint32_t index, const ptx::Operand &value, bool negated) const
    {
        const ptx::Instruction &sum = m_rewriter.at(index);
        const bool isLeft = isSameRegister(sum.operands[1], value);
        return {index, isLeft ? 1U : 2U, negated != (sum.opcode() == "sub" && !isLeft)};
    }

    /// ptxas does not fuse a product that is both terms of a sum, and drops the `abs` of a square only if it
    /// is added.
    bool canBeFused(const Product &product) const
    {
        const auto isAbs = [this](std::uint32_t relay) { return m_rewriter.at(relay).opcode() == "abs"; };
        return !product.sums.empty()
               && std::ranges::adjacent_find(product.sums, {}, &Sum::index) == product.sums.end()
               && (std::ranges::none_of(product.relays, isAbs)
                   || std::ranges::none_of(product.sums, &Sum::negated));
    }

    const FunctionRewriter &m_rewriter;
    std::vector<std::uint32_t> m_branchesBefore; ///< How many instructions before each one hide branches.
};

void chooseFusions(std::vector<Product> &products)
{
    using Offer = std::pair<Product *, Sum *>;
    std::map<std::uint32_t, std::vector<Offer>> offersBySum;
    for (Product &product : products) {
        for (Sum &sum : product.sums) {
            offersBySum[sum.index].emplace_back(&product, &sum);
        }
    }
    for (const bool onlySingles : {true, false}) {
        for (auto &[index, offers] : offersBySum) {
            std::erase_if(offers, [](Offer offer) { return offer.first->isTurnedDown; });
            std::ranges::sort(offers, {}, [](Offer offer) {
                return std::pair(offer.first->sums.size(), offer.second->term);
            });
            if (offers.empty() || (onlySingles && offers[0].first->sums.size() > 1)) {
                continue;
            }
            offers[0].second->isFused = true;
            for (const Offer &other : std::span(offers).subspan(1)) {
                other.first->isTurnedDown = true;
            }
        }
    }
}

/// A copy of a value with some of its bits flipped, made by an instruction that is added to `code`.
ptx::Operand flipped(FunctionRewriter &rewriter, std::vector<ptx::Instruction> &code, ptx::Operand value,
                     const FusableFormat &format, std::uint64_t bits)
{
    if (isNumber(value)) {
        value = {.kind = Kind::Integer,
                 .value = static_cast<std::int64_t>(ptx::literalBits(value, format.type))};
    }
    ptx::Operand copy = rewriter.newRegister(format.type);
    code.push_back(
        {.spelling = "xor." + std::string(format.bitType),
         .operands = {copy, value, {.kind = Kind::Integer, .value = static_cast<std::int64_t>(bits)}}});
    return copy;
}

/// The factors as the sums will find them. What has to be computed or saved for that is added to `code`.
std::array<ptx::Operand, 2> factorsOf(FunctionRewriter &rewriter, std::vector<ptx::Instruction> &code,
                                      const Product &product)
{
    const ptx::Instruction &original = rewriter.replacementOf(product.index).front();
    std::array factors{original.operands[1], original.operands[2]};
    for (ptx::Operand &factor : factors) {
        const auto isChanged = [&](const Sum &sum) {
            return !rewriter.isUnchanged(factor, product.index, sum.index);
        };
        if (original.spelling == fastDivision && &factor == &factors[1]) {
            factor = rewriter.newRegister(ptx::DataType::F32);
            code.push_back({.spelling = "rcp.approx.ftz.f32", .operands = {factor, original.operands[2]}});
        } else if (std::ranges::any_of(product.sums, isChanged)) {
            factor = flipped(rewriter, code, factor, *product.format, 0);
        }
    }
    return factors;
}

void fuse(FunctionRewriter &rewriter, const Sum &sum, const std::array<ptx::Operand, 2> &factors,
          const FusableFormat &format)
{
    const ptx::Instruction &original = rewriter.at(sum.index);
    std::vector<ptx::Instruction> code;
    std::vector operands{original.operands[0], factors[0], factors[1], original.operands[3 - sum.term]};
    if (sum.negated) {
        operands[1] = flipped(rewriter, code, operands[1], format, format.signs);
    }
    if (original.opcode() == "sub" && sum.term == 1) {
        operands[3] = flipped(rewriter, code, operands[3], format, format.signs);
    }
    code.push_back({.spelling = "fma.rn" + original.spelling.substr(3),
                    .guard = original.guard,
                    .operands = std::move(operands)});
    rewriter.replacementOf(sum.index) = std::move(code);
}

void rewrite(FunctionRewriter &rewriter, const Product &product)
{
    std::vector<ptx::Instruction> code;
    const auto factors = factorsOf(rewriter, code, product);
    for (const Sum &sum : product.sums) {
        if (sum.isFused) {
            fuse(rewriter, sum, factors, *product.format);
        }
    }
    if (product.isTurnedDown) {
        code.push_back(rewriter.replacementOf(product.index).front());
    } else {
        for (const std::uint32_t relay : product.relays) {
            rewriter.replacementOf(relay).clear();
        }
    }
    rewriter.replacementOf(product.index) = std::move(code);
}

} // namespace

void fuseProducts(FunctionRewriter &rewriter)
{
    const ProductFinder finder(rewriter);
    std::vector<Product> products;
    for (std::uint32_t index = 0; index < rewriter.size(); ++index) {
        ptx::Instruction &instruction = rewriter.replacementOf(index).front();
        if (auto inverted = withDivisorInverted(rewriter, instruction)) {
            instruction = std::move(*inverted);
        }
        if (auto product = finder.productAt(index, instruction)) {
            products.push_back(std::move(*product));
        }
    }
    chooseFusions(products);
    for (const Product &product : products) {
        if (std::ranges::any_of(product.sums, &Sum::isFused)) {
            rewrite(rewriter, product);
        }
    }
}

} // namespace warpglass::sim
