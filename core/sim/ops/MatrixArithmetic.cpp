#include "core/sim/ops/MatrixArithmetic.h"

#include "core/sim/ops/Integers.h"
#include "core/sim/ops/TensorCore.h"

#include <algorithm>

namespace warpglass::sim {
namespace {

using enum MatrixElement;

constexpr unsigned deepestProduct = 256;

const FloatFormat &formatOf(MatrixElement element)
{
    constexpr std::array formats{&format::f16, &format::bf16, &format::tf32, &format::f32};
    if (element >= E4M3) {
        return element == E4M3 ? format::e4m3 : format::e5m2;
    }
    return *formats.at(static_cast<std::size_t>(element));
}

// Each kind of arithmetic says what an element's bits mean, and how a row and a column give a result's bits.

struct TensorArithmetic
{
    using Value = TensorValue;
    using Values = std::span<const Value>;

    static Value valueOf(MatrixElement element, std::uint64_t bits)
    {
        return tensorValueOf(formatOf(element), element == TF32 ? bits >> 13 : bits);
    }

    static std::uint64_t dotProduct(ProductForm product, Values a, Values b, Value c)
    {
        if (product.summation == Summation::AsF16) {
            return dotProductAsF16(product.d, a, b, c);
        }
        const int keptBits = product.summation == Summation::Narrow ? fp8KeptBits : usualKeptBits;
        if (product.c == F16 && product.d == F16) {
            return format::f16.encode(tensorDotProduct(a, b, c, keptBits));
        }

        // Any other mix of types is computed in f32, and converted before or after.
        if (product.c == F16) {
            c = tensorValueOf(format::f32, format::f32.encode(c.value));
        }
        const std::size_t firstStep = product.summation == Summation::TwoHalves ? a.size() / 2 : 0;
        if (firstStep != 0) {
            c = tensorValueOf(format::f32,
                              singleOf(tensorDotProduct(a.first(firstStep), b.first(firstStep), c)));
        }
        const std::uint64_t sum =
            singleOf(tensorDotProduct(a.subspan(firstStep), b.subspan(firstStep), c, keptBits));
        if (product.summation == Summation::Narrow && sum != format::f32.nan()) {
            return sum & ~0ULL << (format::f32.fractionBits - fp8KeptBits);
        }
        return product.d == F16 ? format::f16.encode(format::f32.decode(sum)) : sum;
    }

    static std::uint64_t dotProductAsF16(MatrixElement result, Values a, Values b, Value c)
    {
        const auto widened = [](Value value) {
            return tensorValueOf(format::f16, format::f16.encode(value.value));
        };
        Value sum = valueOf(result, 0);
        for (const std::size_t first : {0, 2}) {
            std::array<Value, deepestProduct / 16> left{};
            std::array<Value, deepestProduct / 16> right{};
            const std::size_t terms = a.size() / 2;
            for (std::size_t term = 0; term < terms; ++term) {
                left[term] = widened(a[first + term / 2 * 4 + term % 2]);
                right[term] = widened(b[first + term / 2 * 4 + term % 2]);
            }
            const double exact =
                tensorDotProduct(std::span(left).first(terms), std::span(right).first(terms), sum);
            sum = valueOf(result, result == F16 ? format::f16.encode(exact) : singleOf(exact));
        }
        return formatOf(result).encode(sum.value + c.value);
    }

    /// An f32 sum is cut off, and yet can overflow.
    static std::uint64_t singleOf(double sum)
    {
        return format::f32.encode(sum,
                                  std::abs(sum) >= 0x1p128 ? Rounding::NearestEven : Rounding::TowardZero);
    }
};

struct DoubleArithmetic
{
    using Value = double;

    static Value valueOf(MatrixElement /*element*/, std::uint64_t bits)
    {
        return std::bit_cast<double>(bits);
    }

    static std::uint64_t dotProduct(ProductForm /*product*/, std::span<const Value> a,
                                    std::span<const Value> b, Value c)
    {
        for (std::size_t term = 0; term < a.size(); ++term) {
            c = std::fma(a[term], b[term], c);
        }
        return std::bit_cast<std::uint64_t>(c);
    }
};

struct IntegerArithmetic
{
    using Value = std::int64_t;

    static Value valueOf(MatrixElement element, std::uint64_t bits)
    {
        return extended(bits, widthOf(element), element == S32 || element == S8 || element == S4);
    }

    static std::uint64_t dotProduct(ProductForm product, std::span<const Value> a, std::span<const Value> b,
                                    Value c)
    {
        for (std::size_t term = 0; term < a.size(); ++term) {
            c += product.countsDifferences ? a[term] ^ b[term] : a[term] * b[term];
        }
        return static_cast<std::uint32_t>(product.saturates ? clampedTo(32, true, c) : c);
    }
};

template <class Arithmetic>
std::vector<typename Arithmetic::Value> valuesOf(MatrixElement element, const MatrixBits &matrix)
{
    std::vector<typename Arithmetic::Value> values(matrix.size());
    std::ranges::transform(matrix, values.begin(),
                           [element](std::uint64_t bits) { return Arithmetic::valueOf(element, bits); });
    return values;
}

template <class Arithmetic>
void multiply(ProductForm form, MatrixSizes sizes, const ProductFactors &factors, MatrixBits &sums)
{
    const auto a = valuesOf<Arithmetic>(form.a, factors.a);
    const auto b = valuesOf<Arithmetic>(form.b, factors.b);
    const std::size_t terms = a.size() / sizes.m;
    std::vector<typename Arithmetic::Value> picked(form.isSparse ? terms : 0);
    const HostRounding rounding(form.rounding);
    for (unsigned row = 0; row < sizes.m; ++row) {
        for (unsigned column = 0; column < sizes.n; ++column) {
            const auto *right = &b[column * sizes.k];
            for (std::size_t term = 0; term < picked.size(); ++term) {
                picked[term] = right[factors.sparseColumns[row * terms + term]];
            }
            std::uint64_t &sum = sums[row * sizes.n + column];
            sum = Arithmetic::dotProduct(form, {&a[row * terms], terms},
                                         {form.isSparse ? picked.data() : right, terms},
                                         Arithmetic::valueOf(form.c, sum));
        }
    }
}

} // namespace

bool ProductForm::exists() const
{
    const auto isSum = [this](MatrixElement element) {
        return element == F32 || (element == F16 && (a == F16 || isFp8()));
    };
    if (isFp8()) {
        return b >= E4M3 && isSum(c) && d == c && !isWmma;
    }
    if (a <= TF32) {
        return b == a && isSum(c) && isSum(d);
    }
    if (a == F64) {
        return b == F64 && c == F64 && d == F64 && !isSparse;
    }
    return a >= S8 && b >= S8 && b <= B1 && widthOf(a) == widthOf(b) && c == S32 && d == S32
           && (a != B1 || !isSparse);
}

std::int32_t multiplyMatrices(ProductForm form, MatrixSizes sizes, const ProductFactors &factors,
                              MatrixBits &sums)
{
    if (form.d == S32) {
        multiply<IntegerArithmetic>(form, sizes, factors, sums);
    } else if (form.d == F64) {
        multiply<DoubleArithmetic>(form, sizes, factors, sums);
    } else {
        multiply<TensorArithmetic>(form, sizes, factors, sums);
    }
    constexpr unsigned termsPerTick = 8;
    return static_cast<std::int32_t>(sizes.m * sizes.n * sizes.k / termsPerTick);
}

} // namespace warpglass::sim
