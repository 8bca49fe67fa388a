find_package(muparser REQUIRED)

warpglass_add_library(debug
    PRECOMPILE Standard
    USES warpglass_analysis
    PRIVATE_USES muparser::muparser)
