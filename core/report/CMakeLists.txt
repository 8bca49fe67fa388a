warpglass_add_library(report COLD
    PRECOMPILE QtCore
    USES warpglass_experiment nlohmann_json::nlohmann_json)
