#pragma once

#include "core/analysis/Places.h"
#include "core/base/Bytes.h"

namespace warpglass::analysis {

/// A place in UndefinedSources. `Unread` is for storage that has been neither written nor read.
enum class UndefinedSourceId : std::uint32_t { Unread };

/// Where an undefined value was first read.
struct UndefinedOrigin
{
    UndefinedSourceId source = UndefinedSourceId::Unread;
    std::uint32_t thread = 0;
    std::uint32_t index = 0;
};

/// The definedness bits of a value, like Memcheck's V bits: a 1 for each bit that nothing has defined.
struct UndefinedBits
{
    std::uint64_t bits = 0;
    UndefinedOrigin origin;

    explicit operator bool() const { return bits != 0; }

    /// The first origin is the one that is kept.
    UndefinedBits &operator|=(const UndefinedBits &other)
    {
        origin = bits != 0 ? origin : other.origin;
        bits |= other.bits;
        return *this;
    }

    UndefinedBits withBits(std::uint64_t other) const { return {other, origin}; }
};

/// The shadow memory of rows of 32 words: a warp's registers, its stack, or a piece of memory. A row
/// whose words are each wholly defined or wholly unread takes next to no room.
class DefinednessRows
{
public:
    /// Makes all rows defined, or all unread.
    void reset(std::size_t rows, bool areUnread);

    /// New rows are defined.
    void growTo(std::size_t rows);

    LaneMask tainted(std::size_t row) const { return m_rows[row].tainted; }

    bool isAllDefined() const { return m_taintedRows == 0; }

    void define(std::size_t row, LaneMask lanes) { setTainted(m_rows[row], m_rows[row].tainted & ~lanes); }
    void makeUnread(std::size_t row, LaneMask lanes);

    UndefinedBits at(std::size_t row, unsigned lane) const;

    /// Changes the bits of a word that are in `mask`.
    void set(std::size_t row, unsigned lane, const UndefinedBits &undefined, std::uint32_t mask = allLanes);

private:
    struct Word
    {
        std::uint32_t bits = 0;
        UndefinedOrigin origin;
    };

    struct State
    {
        LaneMask tainted = 0;
        LaneMask unread = 0; ///< Of the tainted lanes, those that need no Word.
        std::unique_ptr<std::array<Word, warpSize>> words;
    };

    void setTainted(State &state, LaneMask lanes)
    {
        m_taintedRows += (lanes != 0 ? 1 : 0) - (state.tainted != 0 ? 1 : 0);
        state.tainted = lanes;
    }

    std::vector<State> m_rows;
    std::ptrdiff_t m_taintedRows = 0;
};

} // namespace warpglass::analysis
