warpglass_add_library(doctor COLD
    PRECOMPILE QtCore
    USES warpglass_experiment)
