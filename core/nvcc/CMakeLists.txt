warpglass_add_library(nvcc COLD
    PRECOMPILE Standard
    USES warpglass_compile warpglass_program
    PRIVATE_USES PkgConfig::libdw)
