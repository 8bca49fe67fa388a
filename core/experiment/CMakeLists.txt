warpglass_add_library(experiment
    PRECOMPILE QtCore
    USES warpglass_client warpglass_data
    PRIVATE_USES tomlplusplus::tomlplusplus)
