#pragma once

#include "core/model/Calibration.h"

/// How long a stream's operations would take on the simulated GPU. Times are in milliseconds.
namespace warpglass::runtime {

/// The parts of a GPU that work side by side. Each takes its work in the order of the calls.
enum class Engine : std::uint8_t { None, Compute, CopyIn, CopyOut, Count };

struct WorkTime
{
    Engine engine = Engine::None;
    double duration = 0;
    double busy = 0; ///< Until the engine can begin other work. A small kernel leaves room for another.
    bool holdsHost = false;
};

/// Between the host and the device. The host itself carries pageable memory through a pinned buffer.
WorkTime timeOfCopy(const Calibration &costs, Engine direction, bool isPinned, std::uint64_t bytes);

/// For a kernel of NVIDIA's, which is taken to run at the roofline. `arithmetic` is the time of its sums.
WorkTime timeOfTunedKernel(const Calibration &costs, std::uint64_t bytes, double arithmetic = 0);

} // namespace warpglass::runtime
