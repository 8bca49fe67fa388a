find_package(CLI11 2.1 REQUIRED)

warpglass_add_library(cli COLD
    PRECOMPILE QtCore
    USES warpglass_doctor warpglass_export warpglass_grading warpglass_report warpglass_tuning
    PRIVATE_USES CLI11::CLI11)
set_source_files_properties(Flags.cpp PROPERTIES
    COMPILE_DEFINITIONS WARPGLASS_VERSION="${PROJECT_VERSION}"
    # CLI11 runs once, and optimising it takes longer than all the rest of this folder.
    COMPILE_OPTIONS -O0
    SKIP_PRECOMPILE_HEADERS ON)
