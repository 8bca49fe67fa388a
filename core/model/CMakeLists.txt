warpglass_add_library(model
    PRECOMPILE Standard
    SOURCES
        AttributeGuide.cpp
        Buffer.cpp
        Column.cpp
        Compilation.cpp
        Counters.cpp
        DeviceInfo.cpp
        DeviceProperties.cpp
        DeviceTable.cpp
        DeviceTest.cpp
        DeviceTestSummary.cpp
        Dim3.cpp
        Error.cpp
        Finding.cpp
        Garbage.cpp
        GpuProfiles.cpp
        GpuReadings.cpp
        GpuStatus.cpp
        Job.cpp
        LaunchCheck.cpp
        Occupancy.cpp
        OccupancyText.cpp
        Peaks.cpp
        Scalar.cpp
        Signature.cpp
        SmallFloat.cpp
        Statistics.cpp
        Timing.cpp
        Type.cpp
        Wording.cpp
        WrittenBytes.cpp
        platform/Cgroups.cpp
        platform/ChildProcess.cpp
        platform/Descriptor.cpp
        platform/DynamicLibrary.cpp
        platform/FileWriter.cpp
        platform/FolderLock.cpp
        platform/Host.cpp
        platform/OutputCapture.cpp
        platform/Pages.cpp
        platform/Program.cpp
        platform/ScratchFolder.cpp
        platform/SharedMemory.cpp
        platform/Shell.cpp
        platform/Stream.cpp
    USES fmt::fmt tl::expected Threads::Threads ${CMAKE_DL_LIBS}
    PRIVATE_USES warpglass_cuda_headers)

# The old system that the remote worker is built on has no headers for it.
if(NOT WARPGLASS_REMOTE_WORKER_ONLY)
    target_sources(warpglass_model PRIVATE platform/Confinement.cpp)
endif()
