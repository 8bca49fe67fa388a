#pragma once

#include "core/analysis/races/Causality.h"
#include "core/analysis/races/Ledger.h"

namespace warpglass::analysis {

/// A lane of the present access and an earlier access to the same bytes, with nothing to order the two.
struct Clash
{
    Witness earlier;
    unsigned lane = 0;
    std::uint64_t offset = 0; ///< In the region.
    std::uint8_t bytes = 0;
    bool isSameAccess = false; ///< The witness is another lane of the present access.
    bool followsRead = false;  ///< The bytes have also been read at the present line.
    bool isCertain = true;     ///< Otherwise flags may order the two, but there were too many to follow.
};

/// Compares one access with the witnesses of its cells, and then makes it one of them.
///
/// Two witnesses for each class stand for any number of accesses. One that is sure to come before the new
/// access gives way to it, since whatever clashes with the old then clashes with the new. Of three that are
/// unordered, the two that lie farthest apart stay: what orders both of those orders the third as well.
class Hearing
{
public:
    Hearing(const Causality &causality, Ledger &ledger, const sim::Block &block, const Touch &touch,
            const Deed &deed);

    void hold(std::vector<Clash> &clashes);

private:
    bool holdForRun();
    void findClashes(std::size_t cell, unsigned lane, std::vector<Clash> &clashes) const;
    Order orderOf(Stamp stamp, unsigned lane) const;
    bool wasReadAtLine(std::size_t cell) const;
    std::optional<unsigned> planeToTake(std::size_t cell, unsigned lane) const;
    Stamp stampAt(unsigned plane, std::size_t cell) const;
    Stamp ownStamp();

    const Causality &m_causality;
    Ledger &m_ledger;
    Shadow &m_shadow;
    const sim::Block &m_block;
    const Touch &m_touch;
    const Deed &m_deed;
    Shadow::PlaneSet m_rivals = 0; ///< The planes whose accesses can clash with this one.
    Stamp m_stamp = 0;             ///< Until the deed is in the ledger.
};

} // namespace warpglass::analysis
