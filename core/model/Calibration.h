#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace warpglass {

/// What the estimate knows of a GPU's speed. costInfos() says what each is.
enum class Cost : std::uint8_t {
    Launch,
    QueuedLaunch,
    BlockStart,
    BlockLatency,
    Issue,
    Float,
    Integer,
    Product,
    Double,
    Special,
    Shuffle,
    Tensor,
    Barrier,
    Wavefront,
    L1Line,
    PortRead,
    PortWrite,
    SharedFloatAtomic,
    ArithmeticLatency,
    DoubleLatency,
    SpecialLatency,
    ShuffleLatency,
    TensorLatency,
    BarrierLatency,
    BranchLatency,
    SharedLatency,
    SharedFloatAtomicLatency,
    L1Latency,
    L2Latency,
    DramLatency,
    L2Sector,
    L2Line,
    L2Write,
    DramFetch,
    ScatteredFetch,
    UnwrittenBytes,
    Atomic,
    AtomicSector,
    FloatAtomic,
    HostCall,
    CopyLatency,
    PageableIn,
    PageableOut,
    PinnedIn,
    PinnedOut,
};

constexpr std::size_t costCount = static_cast<std::size_t>(Cost::PinnedOut) + 1;

/// Which figure of a data sheet a cost follows from one GPU to another.
enum class CostScaling : std::uint8_t { None, Clock, AllClocks, Memory, Link, L2Size };

struct CostInfo
{
    Cost cost;
    std::string_view key; ///< In a profile's file.
    CostScaling scaling;
    std::string_view description;
};

/// In the order of Cost.
const std::array<CostInfo, costCount> &costInfos();

/// All are in nanoseconds, but for Cost::UnwrittenBytes.
struct Calibration
{
    std::array<double, costCount> values{};
    bool isMeasured = false; ///< Otherwise it is worked out from a data sheet.

    double &operator[](Cost cost) { return values[static_cast<std::size_t>(cost)]; }
    double operator[](Cost cost) const { return values[static_cast<std::size_t>(cost)]; }
};

constexpr double nanosecondsPerMillisecond = 1e6;

/// What DRAM gives at once.
constexpr unsigned dramFetchBytes = 64;

/// The floating-point operations of the matrix product that Cost::Tensor is for.
constexpr unsigned tensorUnitOperations = 2 * 16 * 8 * 8;

} // namespace warpglass
