warpglass_add_library(experiment
    PRECOMPILE QtCore
    USES warpglass_client warpglass_data warpglass_program Qt6::Concurrent
    PRIVATE_USES tomlplusplus::tomlplusplus)
