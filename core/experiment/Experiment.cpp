#include "core/experiment/Experiment.h"

#include "core/data/QtText.h"

namespace warpglass::experiment {

std::string dimensionsText(Dim3 extent)
{
    return qtText(toText(extent)).replace("×", ", ").toStdString();
}

} // namespace warpglass::experiment
