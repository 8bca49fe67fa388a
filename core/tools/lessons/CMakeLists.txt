pkg_check_modules(libarchive REQUIRED IMPORTED_TARGET GLOBAL libarchive)
warpglass_add_library(lessons COLD
    PRECOMPILE QtCore
    USES warpglass_experiment
    PRIVATE_USES tomlplusplus::tomlplusplus PkgConfig::libarchive)

# The programs in the build folder find the lessons where installed ones do.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/warpglass)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/resources/lessons ${PROJECT_BINARY_DIR}/share/warpglass/lessons SYMBOLIC)
