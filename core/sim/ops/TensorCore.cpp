#include "core/sim/ops/TensorCore.h"

namespace warpglass::sim {
namespace {

constexpr int lowestAlignment = -133;

// These stay far from all true exponents when two are added.
constexpr int exponentOfZero = -1000;
constexpr int exponentOfNonFinite = 10'000;

} // namespace

TensorValue tensorValueOf(const FloatFormat &format, std::uint64_t bits)
{
    const double value = format.decode(bits);
    if (!std::isfinite(value)) {
        return {value, exponentOfNonFinite};
    }
    return {value, value == 0 ? exponentOfZero : format.split(bits).exponent + format.fractionBits};
}

double tensorDotProduct(std::span<const TensorValue> a, std::span<const TensorValue> b, TensorValue addend,
                        int keptBits)
{
    int largest = std::max(addend.exponent, lowestAlignment);
    for (std::size_t term = 0; term < a.size(); ++term) {
        largest = std::max(largest, a[term].exponent + b[term].exponent);
    }
    if (largest > exponentOfNonFinite / 2) {
        for (std::size_t term = 0; term < a.size(); ++term) {
            addend.value += a[term].value * b[term].value;
        }
        return addend.value;
    }
    const double scale = twoToThe(keptBits - largest);
    auto sum = static_cast<std::int64_t>(addend.value * scale);
    for (std::size_t term = 0; term < a.size(); ++term) {
        sum += static_cast<std::int64_t>(a[term].value * b[term].value * scale);
    }
    return static_cast<double>(sum) * twoToThe(largest - keptBits);
}

} // namespace warpglass::sim
