file(GLOB sources CONFIGURE_DEPENDS *.cpp)
warpglass_add_library(platform
    PRECOMPILE Standard
    SOURCES ${sources}
    USES warpglass_base Threads::Threads ${CMAKE_DL_LIBS})

# The old system that the remote worker is built on has no headers for it.
if(WARPGLASS_REMOTE_WORKER_ONLY)
    set_source_files_properties(Confinement.cpp PROPERTIES HEADER_FILE_ONLY ON)
endif()
if(WARPGLASS_REMOTE_WORKER_ONLY OR NOT WARPGLASS_PROGRAMS)
    return()
endif()

# What only whole programs need.
file(GLOB sources CONFIGURE_DEPENDS program/*.cpp)
warpglass_add_library(platform_program COLD
    PRECOMPILE Standard
    SOURCES ${sources}
    USES warpglass_platform
    PRIVATE_USES PkgConfig::libdw)
warpglass_add_installed_source(hooks/GpuTracer.cpp warpglass_cuda_headers)
warpglass_add_installed_source(hooks/LibcHooks.cpp)
