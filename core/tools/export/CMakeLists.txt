warpglass_add_library(export
    PRECOMPILE QtCore
    USES warpglass_experiment)
