#include "tests/differential/Values.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <random>

namespace warpglass::differential {
namespace {

using Bits = std::uint64_t;

/// The standard fixes this engine's sequence, but not what its distributions make of it.
class Generator
{
public:
    Generator(Element element, unsigned position)
        : m_element(element)
        , m_position(position)
        , m_edges(element.fractionBits == 0 ? integerEdges() : floatEdges())
        , m_random(position + 1)
    {}

    Bits inRange(const std::string &range)
    {
        if (range == "any" || range == "small") {
            return range == "any" ? m_random() : m_random() % 40;
        }
        if (range != "unit" && range != "positive" && range != "moderate") {
            throw std::runtime_error("There is no range " + range);
        }
        const int exponent = (range == "moderate" ? 2 : -1) - std::countr_zero(m_random() | 1U << 12);
        const Bits value = real(exponent, m_random());
        return range == "positive" ? value : withAnySign(value);
    }

    Bits mixed(std::size_t index, std::size_t count)
    {
        const std::size_t edges = m_edges.size();
        if (index < std::min(edges * edges, count / 2)) {
            const bool isComplete = m_position == 0 || (m_position == 1 && edges * edges <= count / 2);
            return m_edges[(!isComplete ? m_random() : m_position == 0 ? index : index / edges) % edges];
        }
        const std::size_t run = index * 128 / count;
        return m_element.fractionBits == 0 ? randomInteger(run) : withAnySign(randomReal(run));
    }

private:
    int bias() const { return (1 << (m_element.exponentBits() - 1)) - 1; }
    int between(int low, int high) { return low + static_cast<int>(m_random() % (high - low + 1)); }
    Bits withAnySign(Bits magnitude) { return magnitude ^ (m_random() & m_element.signBit()); }

    /// The fraction is in the high bits of its argument. An exponent out of range is brought into it.
    Bits real(int exponent, Bits fraction = 0) const
    {
        const Bits field = std::clamp(exponent + bias(), 0, 2 * bias());
        return field << m_element.fractionBits | fraction >> (64 - m_element.fractionBits);
    }

    std::vector<Bits> integerEdges() const
    {
        const Bits sign = m_element.signBit();
        std::vector<Bits> edges{0,
                                1,
                                2,
                                3,
                                7,
                                8,
                                15,
                                16,
                                24,
                                31,
                                32,
                                33,
                                63,
                                64,
                                127,
                                128,
                                255,
                                256,
                                0x7fff,
                                0x8000,
                                0xffff,
                                0x10000,
                                0x7fffff,
                                0x800000,
                                0x1000001,
                                0x7f80ff01,
                                0x80008000,
                                0xffffffff,
                                0x100000000,
                                0x20000000000001,
                                0x5555555555555555,
                                sign - 1,
                                sign,
                                sign + 1};
        for (const Bits magnitude : {1, 2, 3, 32, 128, 129, 0x8000, 0x8001}) {
            edges.push_back(-magnitude);
        }
        return edges;
    }

    std::vector<Bits> floatEdges() const
    {
        const Bits normal = real(1 - bias());
        const Bits infinity = m_element.signBit() - normal;
        const Bits half = 1ULL << 63;
        std::vector<Bits> edges{0,
                                1,
                                normal - 1,
                                normal,
                                real(-m_element.fractionBits - 1),
                                real(-1),
                                real(0) - 1,
                                real(0),
                                real(0) + 1,
                                real(0, half),
                                real(1),
                                real(1, half / 2),
                                real(7),
                                real(16) - 1,
                                real(31),
                                real(32),
                                real(63),
                                real(bias()),
                                infinity - 1,
                                infinity,
                                infinity + 1,
                                infinity + normal / 2 + normal / 8};
        for (const Bits magnitude : std::vector(edges)) {
            edges.push_back(magnitude | m_element.signBit());
        }
        return edges;
    }

    Bits randomInteger(std::size_t run)
    {
        const Bits bits = m_random();
        switch (m_random() % 2 == 0 ? run % 5 : m_random() % 5) {
        case 0:
            return bits;
        case 1:
            return bits % 70;
        case 2:
            return bits >> between(0, 63);
        case 3:
            return -(bits >> between(0, 63));
        default:
            return m_edges[bits % m_edges.size()];
        }
    }

    Bits randomReal(std::size_t run)
    {
        const Bits bits = m_random();
        switch (run % 10) {
        case 0:
            return bits;
        case 1:
            return real(between(-1, 0), bits);
        case 2:
            return real(between(-3, 3), bits);
        case 3:
            return real(between(-7, 6), bits);
        case 4: { // Few bits make ties and exact results. Two statements fix the order of the two draws.
            const Bits kept = ~(~0ULL >> between(1, m_element.fractionBits / 2 + 2));
            return real(between(-6, 6), bits & kept);
        }
        case 5: // Sums, products and quotients that are nearly subnormal.
            return real(m_position == 1 && run % 20 == 5 ? between(-2, 2) : between(0, 3) - bias(), bits);
        case 6:
            return real(between(0, 65), bits);
        case 7:
            return real(between(-28, 17), bits);
        case 8:
            return real(between(-152, 130), bits);
        default:
            return bits % 32 == 0 ? m_edges[m_random() % m_edges.size()] : real(between(-2, 4), bits);
        }
    }

    Element m_element;
    unsigned m_position;
    std::vector<Bits> m_edges;
    std::mt19937_64 m_random;
};

Bytes generate(const Operand &operand, unsigned position, unsigned repeats)
{
    const Element element(operand.type);
    const std::size_t count = std::size_t{operand.count} * element.perValue * repeats;
    Generator generator(element, position);
    Bytes bytes(count * element.bytes);
    for (std::size_t index = 0; index < count; ++index) {
        const Bits bits =
            operand.range.empty() ? generator.mixed(index, count) : generator.inRange(operand.range);
        std::memcpy(&bytes[index * element.bytes], &bits, element.bytes);
    }
    return bytes;
}

int fractionBitsOf(ptx::DataType type)
{
    using enum ptx::DataType;
    const std::map<ptx::DataType, int> known{{F16, 10}, {F16x2, 10}, {BF16, 7},   {BF16x2, 7}, {TF32, 23},
                                             {F32, 23}, {F64, 52},   {E4M3x2, 3}, {E5M2x2, 2}};
    return known.contains(type) ? known.at(type) : 0;
}

} // namespace

std::shared_ptr<const Bytes> Values::of(const Operand &operand, unsigned position, unsigned repeats)
{
    auto &made = m_made[fmt::format("{} {} {} {}", static_cast<int>(operand.type), operand.range,
                                    operand.count * repeats, position)];
    if (!made) {
        made = std::make_shared<Bytes>(generate(operand, position, repeats));
    }
    return made;
}

Element::Element(ptx::DataType type)
    : fractionBits(fractionBitsOf(type))
{
    using enum ptx::DataType;
    constexpr std::array pairs{U16x2, S16x2, F16x2, BF16x2, E4M3x2, E5M2x2};
    perValue = std::ranges::find(pairs, type) == pairs.end() ? 1 : 2;
    bytes = type == Pred ? 4 : ptx::sizeOf(type) / perValue;
}

std::uint64_t Element::at(const Bytes &array, std::size_t index) const
{
    std::uint64_t bits = 0;
    std::memcpy(&bits, &array[index * bytes], bytes);
    return bits;
}

} // namespace warpglass::differential
