
warpglass_add_library(lessons COLD
    PRECOMPILE QtCore
    USES warpglass_experiment
    PRIVATE_USES nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus PkgConfig::libarchive)
