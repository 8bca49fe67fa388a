pkg_check_modules(libarchive REQUIRED IMPORTED_TARGET GLOBAL libarchive)
warpglass_add_library(lessons COLD
    PRECOMPILE QtCore
    USES warpglass_experiment
    PRIVATE_USES tomlplusplus::tomlplusplus PkgConfig::libarchive)
