warpglass_add_library(doctor
    PRECOMPILE QtCore
    USES warpglass_experiment)
