warpglass_add_library(tuning
    PRECOMPILE QtCore
    USES warpglass_experiment)
