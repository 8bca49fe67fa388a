#pragma once

// Loads, stores and atomic additions. See Prelude.h for how this is included.
//
// Lanes mostly touch neighbouring places, or all the same one. That is tested for the whole warp, and then
// for each vector, since a row of a 16×16 block is half a warp. The rest goes lane by lane, which is faster
// than the gather instructions.

template <AccessKind kind, Addressing addressing, unsigned bytes>
class VectorTransfer
{
public:
    /// The regular patterns are kept apart from the rest, so that they need no frame on the host's stack.
    [[gnu::flatten]] static const Op *run(Context &context, const Op &op)
    {
        const LaneMask active = context.active;
        const VectorTransfer transfer(context, op, windowOf(context, op, firstLane(active)));
        if (!loads && transfer.m_window.places != 0) {
            context.block->noteWrite(
                addressing == Addressing::Shared
                || (addressing == Addressing::Pointer
                    && context.row(op.operands[AddressHigh])[firstLane(active)] == address::sharedHighWord));
        }
        if (!hasOneHighWord(context, op)) [[unlikely]] {
            return finish(context, op, active);
        }
        const LaneMask rest = active == allLanes ? transfer.moveWarp() : transfer.movePart(active);
        return rest == 0 ? proceed(context, &op + 1) : scatter(context, op, rest);
    }

private:
    static constexpr bool loads = kind == AccessKind::Read;
    static constexpr bool adds = kind == AccessKind::Atomic;
    static constexpr unsigned words = (bytes + 3) / 4;
    using Unaligned [[gnu::aligned(4)]] = Words;

    VectorTransfer(const Context &context, const Op &op, RegionWindow window)
        : m_window(window)
        , m_keys(keysOf<addressing>(context, op).data())
        , m_signBit(
              bytes < 4 && std::bit_cast<AccessDetails>(op.table).signedData ? 1U << (8 * bytes - 1) % 32 : 0)
    {
        for (unsigned word = 0; word < words; ++word) {
            m_rows[word] = context.row(op.operands[FirstData + word]).data();
        }
    }

    static RegionWindow windowOf(const Context &context, const Op &op, unsigned lane)
    {
        return windowFor<addressing, bytes, kind, adds ? summingRegionOf : quickRegionOf>(context, op, lane);
    }

    [[gnu::noinline, gnu::flatten]] static const Op *scatter(Context &context, const Op &op, LaneMask lanes)
    {
        const VectorTransfer transfer(context, op, windowOf(context, op, firstLane(lanes)));
        if (lanes == allLanes && transfer.moveScattered()) {
            return proceed(context, &op + 1);
        }
        lanes = transfer.moveEach(lanes);
        return lanes == 0 ? proceed(context, &op + 1) : finish(context, op, lanes);
    }

    [[gnu::noinline]] static const Op *finish(Context &context, const Op &op, LaneMask lanes)
    {
        (adds ? addLanes : loads ? loadLanes : storeLanes)(context, op, lanes);
        return &op + 1;
    }

    static bool hasOneHighWord(const Context &context, const Op &op)
    {
        LaneMask alike = addressing == Addressing::Pointer ? 0 : allLanes;
        if constexpr (addressing == Addressing::Pointer) {
            const Words *high = vectorsAt(context, op.operands[AddressHigh]);
            const std::uint32_t wanted = context.row(op.operands[AddressHigh])[firstLane(context.active)];
            WARPGLASS_UNROLLED
            for (unsigned vector = 0; vector < vectorsPerRow; ++vector) {
                alike |= lanesWhere(high[vector] == wanted) << (vector * width);
            }
        }
        return (context.active & ~alike) == 0;
    }

    Words keysFrom(unsigned lane) const { return *reinterpret_cast<const Words *>(m_keys + lane); }
    Words &dataFrom(unsigned lane, unsigned word = 0) const
    {
        return *reinterpret_cast<Words *>(m_rows[word] + lane);
    }
    Words steps() const { return laneNumbers() << m_window.keyShift; }

    /// Whether `count` places from this one are in the window, and can move as vectors.
    bool holdsRun(std::uint32_t place, unsigned count) const
    {
        return (bytes == 4 || (bytes == 1 && loads)) && m_window.placeShift == std::countr_zero(bytes)
               && std::uint64_t{place} + count <= m_window.places;
    }

    /// Zero in the lanes that are in a run with this key at lane 0.
    Words gapsFrom(unsigned lane, std::uint32_t key) const
    {
        return keysFrom(lane) - (steps() + (lane << m_window.keyShift)) - key;
    }

    void moveRun(unsigned lane, std::byte *memory) const
    {
        if constexpr (bytes == 1) {
            dataFrom(lane) = (widenedBytes(memory) ^ m_signBit) - m_signBit;
        } else if constexpr (loads) {
            dataFrom(lane) = *reinterpret_cast<const Unaligned *>(memory);
        } else if constexpr (adds) {
            *reinterpret_cast<Unaligned *>(memory) += dataFrom(lane);
        } else {
            *reinterpret_cast<Unaligned *>(memory) = dataFrom(lane);
        }
    }

    void moveRunWhere(LaneMask lanes, unsigned lane, std::byte *memory) const
    {
        if constexpr (loads) {
            dataFrom(lane) = blend(lanes, loadWhere(lanes, memory), dataFrom(lane));
        } else {
            storeWhere(lanes, memory, adds ? loadWhere(lanes, memory) + dataFrom(lane) : dataFrom(lane));
        }
    }

    std::uint32_t wordAt(const std::byte *memory) const
    {
        std::uint32_t word = 0;
        std::memcpy(&word, memory, std::min(bytes, 4U));
        return (word ^ m_signBit) - m_signBit;
    }

    // The functions that return lanes leave those to be moved.

    LaneMask moveWarp() const
    {
        const std::uint32_t key = m_keys[0];
        const std::uint32_t place = m_window.placeOf(key);
        if (m_keys[warpSize - 1] - key != (warpSize - 1) << m_window.keyShift || !holdsRun(place, warpSize)) {
            return moveVectors();
        }
        Words gaps{};
        WARPGLASS_UNROLLED
        for (unsigned lane = 0; lane < warpSize; lane += width) {
            gaps |= gapsFrom(lane, key);
        }
        if (!isZero(gaps)) {
            return allLanes;
        }
        std::byte *memory = m_window.at(place);
        WARPGLASS_UNROLLED
        for (unsigned lane = 0; lane < warpSize; lane += width) {
            moveRun(lane, memory + lane * bytes);
        }
        return 0;
    }

    LaneMask movePart(LaneMask lanes) const
    {
        const std::uint32_t key = m_keys[firstLane(lanes)] - (firstLane(lanes) << m_window.keyShift);
        const std::uint32_t place = m_window.placeOf(key);
        LaneMask inRun = 0;
        WARPGLASS_UNROLLED
        for (unsigned lane = 0; lane < warpSize; lane += width) {
            inRun |= lanesWhere(gapsFrom(lane, key) == 0) << lane;
        }
        if (bytes != 4 || (lanes & ~inRun) != 0 || !holdsRun(place, lastLane(lanes) + 1)) {
            return lanes;
        }
        WARPGLASS_UNROLLED
        for (unsigned lane = 0; lane < warpSize; lane += width) {
            if (lanes >> lane != 0) {
                moveRunWhere(lanes >> lane, lane, m_window.at(place) + lane * bytes);
            }
        }
        return 0;
    }

    bool moveVector(unsigned lane) const
    {
        const std::uint32_t place = m_window.placeOf(m_keys[lane]);
        const Words distances = keysFrom(lane) - m_keys[lane];
        if (loads && isZero(distances) && place < m_window.places) {
            for (unsigned word = 0; word < words; ++word) {
                dataFrom(lane, word) = Words{} + wordAt(m_window.at(place) + 4 * word);
            }
            return true;
        }
        if (holdsRun(place, width) && isZero(distances ^ steps())) {
            moveRun(lane, m_window.at(place));
            return true;
        }
        return false;
    }

    LaneMask moveVectors() const
    {
        WARPGLASS_UNROLLED
        for (unsigned lane = 0; lane < warpSize; lane += width) {
            if (!moveVector(lane)) {
                return allLanes << lane;
            }
        }
        return 0;
    }

    /// All lanes, if all are in the window.
    bool moveScattered() const
    {
        Row places;
        Ints outside{};
        WARPGLASS_UNROLLED
        for (unsigned lane = 0; lane < warpSize; lane += width) {
            const Words distances = keysFrom(lane) - m_window.firstKey;
            const Words rotated = distances >> m_window.keyShift | distances << (-m_window.keyShift % 32);
            outside |= rotated >= m_window.places;
            *reinterpret_cast<Words *>(&places[lane]) = rotated;
        }
        if (!isZero(as<Words>(outside))) {
            return false;
        }
        WARPGLASS_UNROLLED
        for (unsigned lane = 0; lane < warpSize; ++lane) {
            moveLane(lane, m_window.at(places[lane]));
        }
        return true;
    }

    LaneMask moveEach(LaneMask lanes) const
    {
        for (; lanes != 0; lanes &= lanes - 1) {
            const unsigned lane = firstLane(lanes);
            const std::uint32_t place = m_window.placeOf(m_keys[lane]);
            if (place >= m_window.places) [[unlikely]] {
                break;
            }
            moveLane(lane, m_window.at(place));
        }
        return lanes;
    }

    void moveLane(unsigned lane, std::byte *memory) const
    {
        WARPGLASS_UNROLLED
        for (unsigned word = 0; word < words; ++word) {
            if constexpr (loads) {
                m_rows[word][lane] = wordAt(memory + 4 * word);
            } else {
                const std::uint32_t value = m_rows[word][lane] + (adds ? wordAt(memory) : 0);
                std::memcpy(memory + 4 * word, &value, std::min(bytes, 4U));
            }
        }
    }

    RegionWindow m_window;
    const std::uint32_t *m_keys;
    std::uint32_t m_signBit;
    std::array<std::uint32_t *, words> m_rows;
};

template <AccessKind kind, Addressing addressing>
constexpr std::array<Handler, 5> transfersByShape{
    VectorTransfer<kind, addressing, 1>::run, VectorTransfer<kind, addressing, 2>::run,
    VectorTransfer<kind, addressing, 4>::run, VectorTransfer<kind, addressing, 8>::run,
    VectorTransfer<kind, addressing, 16>::run};

template <AccessKind kind>
constexpr VectorHandlers::Transfers transfers{transfersByShape<kind, Addressing::Shared>,
                                              transfersByShape<kind, Addressing::Pointer>,
                                              transfersByShape<kind, Addressing::Indexed>};
