warpglass_add_library(protocol
    PRECOMPILE Standard
    USES warpglass_model
    PRIVATE_USES nlohmann_json::nlohmann_json)
