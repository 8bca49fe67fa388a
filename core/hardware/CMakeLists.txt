# The costs of the measured GPUs are compiled in, from the files that calibrating wrote.
file(GLOB profiles CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/calibration/*.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${profiles})
foreach(profile IN LISTS profiles)
    cmake_path(GET profile STEM gpu)
    file(READ ${profile} text)
    string(REGEX REPLACE "^.*\\[costs\\]" "" text "${text}")
    string(REGEX REPLACE "([a-z0-9_]+) = ([^ ]+)[^\n]*" "{\"${gpu}\", \"\\1\", \\2}," text "${text}")
    string(APPEND costs "${text}")
endforeach()
file(CONFIGURE OUTPUT MeasuredCosts.inc CONTENT "@costs@" @ONLY)

warpglass_add_library(hardware
    PRECOMPILE Standard
    USES warpglass_model
    PRIVATE_USES warpglass_cuda_headers)
target_include_directories(warpglass_hardware PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
