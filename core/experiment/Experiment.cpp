#include "core/experiment/Experiment.h"

#include <fmt/format.h>

namespace warpglass::experiment {

std::string dimensionsText(Dim3 extent)
{
    if (extent.z != 1) {
        return fmt::format("{}, {}, {}", extent.x, extent.y, extent.z);
    }
    return extent.y != 1 ? fmt::format("{}, {}", extent.x, extent.y) : std::to_string(extent.x);
}

} // namespace warpglass::experiment
