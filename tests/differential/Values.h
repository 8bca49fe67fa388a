#pragma once

#include "tests/differential/Case.h"
#include "tests/differential/Description.h"

namespace warpglass::differential {

/// Makes inputs, the same on every machine.
///
/// By default the inputs of a case begin with combinations of edge values, and go on with seeded random
/// ones. These come in 128 runs, each of one kind: any bits, near one, near ties, subnormal and so on.
/// An operand may name a range instead: `unit` is from -1 to 1, `positive` from 0 to 1, `moderate` from
/// -8 to 8, `any` is any bits, and `small` is an integer from 0 to 39.
class Values
{
public:
    /// `position` counts a case's inputs, and `repeats` multiplies the operand's count.
    std::shared_ptr<const Bytes> of(const Operand &operand, unsigned position, unsigned repeats);

private:
    std::map<std::string, std::shared_ptr<const Bytes>> m_made;
};

/// A packed type's element, or the type itself. A predicate is stored as a u32.
struct Element
{
    explicit Element(ptx::DataType type);

    unsigned bytes = 4;
    unsigned perValue = 1;
    int fractionBits = 0; ///< 0 for an integer.

    int exponentBits() const { return static_cast<int>(8 * bytes) - 1 - fractionBits; }
    std::uint64_t signBit() const { return 1ULL << (8 * bytes - 1); }
    std::uint64_t at(const Bytes &array, std::size_t index) const;
};

} // namespace warpglass::differential
