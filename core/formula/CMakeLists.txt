warpglass_add_library(formula
    PRECOMPILE Standard
    USES warpglass_model)
