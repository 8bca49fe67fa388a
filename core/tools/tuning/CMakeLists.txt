set(microbenchmarks ${PROJECT_SOURCE_DIR}/resources/calibration/microbenchmarks.cu)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${microbenchmarks})
file(READ ${microbenchmarks} text)
file(CONFIGURE OUTPUT Microbenchmarks.inc CONTENT "R\"source(@text@)source\"" @ONLY)

warpglass_add_library(tuning
    PRECOMPILE QtCore
    USES warpglass_experiment)
target_include_directories(warpglass_tuning PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
