#include "core/sim/run/CycleDetector.h"

#include <string_view>

namespace warpglass::sim {
namespace {

class Fingerprint
{
public:
    template <class Range>
    void addAll(const Range &range)
    {
        const auto bytes = std::as_bytes(std::span(range));
        const std::string_view text(reinterpret_cast<const char *>(bytes.data()), bytes.size());
        value = std::rotl(value * 0x9e3779b97f4a7c15, 31) ^ std::hash<std::string_view>()(text);
    }

    void add(std::initializer_list<std::uint32_t> numbers) { addAll(numbers); }

    void add(const LaneGroupList &groups)
    {
        add({groups.count});
        for (const LaneGroup &group : groups.all()) {
            add({group.pc, group.lanes, static_cast<std::uint32_t>(group.wait), group.barrier});
        }
    }

    std::size_t value = 0;
};

std::size_t fingerprintOf(const Block &block)
{
    Fingerprint print;
    print.add({block.runnableWarps, block.currentWarp});
    print.addAll(block.registers);
    print.addAll(block.shared);
    print.addAll(block.barriers);
    for (const Warp &warp : block.warps) {
        print.add(
            {warp.votes.voters, warp.votes.ayes, warp.clusterBarrier.arrived, warp.clusterBarrier.released});
        print.add(warp.ready);
        print.add(warp.waiting);
        print.addAll(warp.stackTop);
        print.addAll(warp.stack);
        print.addAll(warp.copies);
    }
    return print.value;
}

} // namespace

void CycleDetector::look(const Block &block)
{
    if (m_found) {
        return;
    }
    const std::size_t fingerprint = fingerprintOf(block);
    m_found = m_looks != 0 && fingerprint == m_remembered;
    if (std::has_single_bit(++m_looks)) {
        m_remembered = fingerprint;
    }
}

} // namespace warpglass::sim
