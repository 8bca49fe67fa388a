warpglass_add_library(analysis
    PRECOMPILE Standard
    USES warpglass_sim)
