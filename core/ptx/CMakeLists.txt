warpglass_add_library(ptx
    PRECOMPILE Standard
    USES warpglass_model)
