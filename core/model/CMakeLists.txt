warpglass_add_library(model
    PRECOMPILE Standard
    USES warpglass_platform)
