find_library(WARPGLASS_CSV_LIBRARY csv REQUIRED)

warpglass_add_library(data
    PRECOMPILE QtCore
    USES warpglass_formula Qt6::Core
    PRIVATE_USES ${WARPGLASS_CSV_LIBRARY})
