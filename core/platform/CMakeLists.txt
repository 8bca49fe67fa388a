warpglass_add_library(platform
    PRECOMPILE Standard
    USES warpglass_base Threads::Threads ${CMAKE_DL_LIBS})

# The old system that the remote worker is built on has no headers for it.
if(WARPGLASS_REMOTE_WORKER_ONLY)
    set_source_files_properties(Confinement.cpp PROPERTIES HEADER_FILE_ONLY ON)
endif()
