warpglass_add_library(program COLD
    PRECOMPILE Standard
    USES warpglass_platform_program warpglass_protocol
    PRIVATE_USES PkgConfig::libdw)
