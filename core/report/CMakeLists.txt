warpglass_add_library(report COLD
    PRECOMPILE QtCore
    USES warpglass_experiment warpglass_pictures nlohmann_json::nlohmann_json)
