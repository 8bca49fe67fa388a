# The stand-in headers become string literals, so that nothing has to be installed beside the library.
set(folder ${PROJECT_SOURCE_DIR}/resources/headers)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*)
foreach(header IN LISTS headers)
    file(READ ${folder}/${header} text)
    string(APPEND entries "{\"${header}\", R\"header(${text})header\"},\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/${header})
endforeach()
file(CONFIGURE OUTPUT StandIns.inc CONTENT "@entries@" @ONLY)

warpglass_add_library(compile
    PRECOMPILE Standard
    USES warpglass_hardware warpglass_formula warpglass_ptx
    PRIVATE_USES warpglass_cuda_headers PkgConfig::libdw)
target_include_directories(warpglass_compile PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
set_source_files_properties(nvrtc/Installation.cpp PROPERTIES
    COMPILE_DEFINITIONS WARPGLASS_CUDA_ROOT="${WARPGLASS_CUDA_ROOT}")
