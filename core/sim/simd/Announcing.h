#pragma once

// Tells the observers about an access. See Prelude.h for how this is included.
//
// Most accesses are one MemoryAccess, which the lanes' keys give without their whole addresses. A lane's key
// is its index, or else the low word of its address.

template <Addressing addressing>
class AccessAnnouncer
{
public:
    [[gnu::flatten]] static const Op *run(Context &context, const Op &op)
    {
        const std::uint64_t leader = addressOfFirstLane(context, op);
        MemoryAccess access;
        static_cast<AccessForm &>(access) = std::bit_cast<AccessForm>(op.mode);
        access.space = addressing == Addressing::Shared ? address::Kind::Shared : address::kindOf(leader);
        access.region = access.isShared() ? sharedRegionOf(context, leader) : quickRegionOf(context, leader);
        // Another block's shared memory takes the long way, which finds its owner.
        if (access.region.bytes == 0 && !access.isShared()) [[unlikely]] {
            access.region = regionOf(context, leader);
        }
        access.lanes = context.active;
        access.first = leader - access.region.start;
        if (!access.region.allows(leader, access) || !findSteps(context, op, access)) [[unlikely]] {
            return announceAccess(context, op);
        }
        context.observerList->tell(context, op, access);
        return &op + 1;
    }

private:
    /// Within this distance, 32-bit arithmetic on keys is true.
    static constexpr std::uint32_t reach = 1U << 30;

    static std::uint64_t addressOfFirstLane(const Context &context, const Op &op)
    {
        const unsigned lane = firstLane(context.active);
        const std::uint32_t low = context.row(op.operands[AddressLow])[lane];
        if constexpr (addressing == Addressing::Shared) {
            return address::genericOfShared(low + static_cast<std::uint32_t>(op.offset));
        }
        const std::uint64_t base = std::uint64_t{context.row(op.operands[AddressHigh])[lane]} << 32 | low;
        const auto details = std::bit_cast<AccessDetails>(op.table);
        const std::uint64_t index = details.signedIndex
                                        ? context.get<std::int32_t>(op.operands[AddressIndex], lane)
                                        : std::int64_t{context.row(op.operands[AddressIndex])[lane]};
        return base + op.offset + (index << details.indexShift);
    }

    /// False unless all lanes are aligned, and inside the first one's region.
    static bool findSteps(const Context &context, const Op &op, MemoryAccess &access)
    {
        const unsigned shift =
            addressing == Addressing::Indexed ? std::bit_cast<AccessDetails>(op.table).indexShift : 0;
        const std::uint32_t before = std::min<std::uint64_t>(access.first, reach) >> shift;
        const std::uint32_t after =
            std::min<std::uint64_t>(access.region.bytes - access.bytes - access.first, reach) >> shift;
        const unsigned first = firstLane(access.lanes);
        const Row &keys = keysOf<addressing>(context, op);
        const Row &highs = context.row(op.operands[AddressHigh]);
        const LaneMask lanes = access.lanes;
        const std::uint32_t firstKey = keys[first];
        const std::uint32_t bytes = access.bytes;
        Words strays{};
        Words gaps{};
        WARPGLASS_UNROLLED
        for (unsigned lane = 0; lane < warpSize; lane += width) {
            const Words key = *reinterpret_cast<const Words *>(&keys[lane]);
            const Words distance = key - firstKey;
            const Words step = distance << shift;
            Words faults = ((distance + before) | (after - distance)) >> 31 | (step & (bytes - 1));
            if constexpr (addressing != Addressing::Shared) {
                // Keys wrap at 2³², or at 2³¹ if they are signed. Addresses do not.
                faults |= (key ^ firstKey) / reach
                          | (*reinterpret_cast<const Words *>(&highs[lane]) ^ highs[first]);
            }
            const Words stepInRun = (laneNumbers() + (lane - first)) << std::countr_zero(bytes);
            strays |= blend(lanes >> lane, faults, Words{});
            gaps |= blend(lanes >> lane, step ^ stepInRun, Words{});
            *reinterpret_cast<Words *>(&access.steps[lane]) = blend(lanes >> lane, step, Words{});
        }
        if (const LaneMask fromFirst = lanes >> first; (fromFirst & (fromFirst + 1)) == 0 && isZero(gaps)) {
            access.runLength = std::countr_one(fromFirst);
        }
        return isZero(strays);
    }
};
