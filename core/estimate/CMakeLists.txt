warpglass_add_library(estimate
    PRECOMPILE Standard
    USES warpglass_analysis)
