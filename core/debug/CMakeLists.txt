warpglass_add_library(debug
    PRECOMPILE Standard
    USES warpglass_analysis
    PRIVATE_USES warpglass_formula)
