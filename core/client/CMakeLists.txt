warpglass_add_library(client
    PRECOMPILE QtCore
    USES warpglass_hardware warpglass_protocol Qt6::Core)
