#pragma once

#include "core/model/Finding.h"

#include <string>
#include <vector>

namespace warpglass {

enum class AccessKind : std::uint8_t { Read, Write, Atomic };

constexpr std::uint32_t sectorBytes = 32;
constexpr std::uint32_t bankCount = 32;
constexpr std::uint32_t bankBytes = 4;

// All of a job's traces together keep no more than this. Each launch has an equal share.
constexpr std::size_t maxTracedWarps = 1 << 18;
constexpr std::size_t maxTracedAccesses = 1 << 13;
constexpr std::size_t maxTracedLayouts = 256;
constexpr std::size_t maxTracedElements = 1 << 21; ///< Of all buffers together.

/// A launch's child grids have as much room again, in this many equal parts.
constexpr std::size_t maxTracedChildren = 64;

/// One instruction of one warp, in one buffer or in shared memory.
struct TracedAccess
{
    SourceLocation location;
    std::uint32_t site = 0; ///< Tells apart the instructions of a line. Later ones have higher numbers.
    AccessKind kind = AccessKind::Read;
    bool isShared = false;
    std::string buffer;      ///< The buffer, or the shared array that the first lane touched.
    std::uint64_t block = 0; ///< Its number in the grid.
    std::uint32_t warp = 0;
    std::uint32_t lanes = 0; ///< One bit for each that took part.

    /// For each of the 32 lanes: bytes from the start of the buffer, or of the block's shared memory.
    std::vector<std::uint64_t> offsets;
    std::uint32_t bytes = 0;            ///< For each lane.
    std::uint32_t arrayOffset = 0;      ///< Where the shared array begins. 0 for a buffer.
    std::uint32_t elementBytes = 0;     ///< A lane's index is (offset - arrayOffset) / elementBytes.
    std::vector<std::uint32_t> extents; ///< Of a shared array, where those are known.
    std::uint32_t cost = 0;             ///< Sectors, or wavefronts in shared memory.
    std::uint32_t leastCost = 0;        ///< What the same bytes would cost in the best places.
};

/// Who touched the first elements of a buffer. The four lists have one entry for each of those.
struct BufferAccesses
{
    std::string buffer;

    /// The last thread to do so, as 1 + block number × threads per block + thread number, or 0 for none.
    /// An atomic counts as a write.
    std::vector<std::uint64_t> readers;
    std::vector<std::uint64_t> writers;
    std::vector<std::uint32_t> reads;
    std::vector<std::uint32_t> writes;
};

/// Where an instruction keeps a matrix.
struct MatrixLayout
{
    enum class Kind : std::uint8_t {
        Fragment, ///< In registers. A place is a lane × elementsPerLane() + the element's number in that
                  ///< lane.
        Tile,     ///< In shared memory, by chunks of 16 bytes. A place is the bytes from the block's first.
    };

    Kind kind = Kind::Fragment;
    std::string name; ///< "A of mma m16n8k16".
    std::uint32_t rows = 0;
    std::uint32_t columns = 0;
    std::vector<std::uint32_t> places; ///< Row by row.
    SourceLocation location;

    std::uint32_t elementsPerLane() const { return rows * columns / lanesPerWarp; }
};

/// What pictures are drawn from: one grid, in one round of a launch.
struct Trace
{
    std::string symbol; ///< The kernel's.
    Dim3 grid;
    Dim3 block;

    // One mask of lanes for each of the launch's first warps, block after block.
    std::vector<std::uint32_t> started;  ///< They exist, and their block began.
    std::vector<std::uint32_t> idle;     ///< They touched neither global nor shared memory.
    std::vector<std::uint32_t> diverged; ///< They were the smaller part of their warp at some branch.
    std::vector<std::uint32_t> faulting; ///< A fault ended them.

    /// Each warp's first access at each site, in the order in which they ran, as far as there is room.
    std::vector<TracedAccess> accesses;
    std::vector<TracedAccess>
        worstAccesses;                   ///< For each site, the one that wasted most. These are never cut.
    std::vector<BufferAccesses> buffers; ///< Those that were touched.

    bool warpsAreCut = false;
    bool accessesAreCut = false;
    bool elementsAreCut = false;

    LaunchId launch;
    std::vector<MatrixLayout> layouts; ///< As each instruction first had them, without repeats.

    LaunchShape shape() const { return {grid, block}; }
};

} // namespace warpglass
