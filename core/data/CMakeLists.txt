find_library(WARPGLASS_CSV_LIBRARY csv REQUIRED)
pkg_check_modules(libarchive REQUIRED IMPORTED_TARGET GLOBAL libarchive)

warpglass_add_library(data
    PRECOMPILE QtCore
    USES warpglass_formula Qt6::Core
    PRIVATE_USES ${WARPGLASS_CSV_LIBRARY} PkgConfig::libarchive)
