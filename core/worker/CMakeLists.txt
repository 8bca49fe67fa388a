# All that a remote computer runs. It must build for an old system: see packaging/build-remote-worker.
warpglass_add_library(worker_gpu
    PRECOMPILE Standard
    SOURCES
        ExamineDriver.cpp
        Execution.cpp
        GpusOnly.cpp
        HostBuffers.cpp
        Measuring.cpp
        Running.cpp
        Server.cpp
    USES warpglass_measure warpglass_protocol)
if(WARPGLASS_REMOTE_WORKER_ONLY)
    return()
endif()

warpglass_add_library(worker
    PRECOMPILE Standard
    SOURCES
        CompileCache.cpp
        Compiling.cpp
        Confinement.cpp
        Debugging.cpp
        Everything.cpp
        JobEstimator.cpp
        Simulating.cpp
    USES warpglass_compile warpglass_debug warpglass_estimate warpglass_worker_gpu)
