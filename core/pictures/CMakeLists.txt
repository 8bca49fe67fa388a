warpglass_add_library(pictures
    PRECOMPILE QtCore
    USES warpglass_data)
