#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

/// The driver keeps device printf in a ring. When that overflows, the kernel slows to a crawl, output of this
/// launch and the next is lost, and nothing says so. So PTX that prints is rewritten to count its calls, and
/// to drop those that the ring has no room for.
namespace warpglass::cuda {

/// For each launch.
constexpr std::uint64_t maxPrintfCalls = 1 << 18;

/// A usual call takes 256 bytes. This leaves room for long ones.
constexpr std::size_t ringBytesPerCall = 512;
constexpr std::size_t wantedPrintfRingBytes = maxPrintfCalls * ringBytesPerCall;

constexpr std::uint64_t printfCallsFitting(std::size_t ringBytes)
{
    return std::min<std::uint64_t>(maxPrintfCalls, ringBytes / ringBytesPerCall);
}

/// A 64-bit variable of the rewritten code: how often printf was called, dropped calls included.
constexpr const char *printfCounterSymbol = "warpglassPrintfCalls";

/// Empty if the PTX does not use printf.
std::string withGuardedPrintf(std::string_view ptx, std::uint64_t allowedCalls);

/// For code that could not be rewritten: whether it printed as many lines as the ring holds.
bool fillsPrintfRing(std::string_view output, std::size_t ringBytes);

} // namespace warpglass::cuda
