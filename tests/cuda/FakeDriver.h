#pragma once

#include <array>
#include <atomic>
#include <string>

/// A stand-in for NVIDIA's driver with three GPUs, so that what no single GPU can show is tested everywhere.
/// It has only the entry points of CUDA 12.0. Its kernels do nothing, but a grid of `faultingGrid` faults.
namespace warpglass::test::fake {

constexpr int gpuCount = 3;
constexpr unsigned faultingGrid = 13;

/// A kernel with this in its name adds one to the first byte of its first buffer.
constexpr const char *countingKernel = "countLaunch";

// Nothing else moves the clock that its events read.
constexpr double launchMilliseconds = 2;
constexpr double copyBytesPerSecond = 1e11; ///< On the device.

constexpr std::size_t printfRingBytes = 1 << 20; ///< It cannot be enlarged.
constexpr std::size_t mostStackBytes = 64 << 10;

/// If this is in the environment, no more host memory can be pinned at once.
constexpr const char *pinnableBytesVariable = "FAKE_PINNABLE_BYTES";

struct Ledger
{
    std::array<int, gpuCount> retained{}; ///< References to each primary context.
    std::array<int, gpuCount> handles{};  ///< Allocations, modules and events that exist in each.
    std::atomic<int> contextDepth = 0;
    std::atomic<int> wrongContextCalls = 0; ///< Calls on a handle while another context was current.
    std::size_t stackBytes = 1024;
    std::string lastCode; ///< The PTX that was loaded last.
};

extern "C" __attribute__((visibility("default"))) const Ledger *fakeDriverLedger();

} // namespace warpglass::test::fake
