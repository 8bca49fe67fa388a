file(GLOB families CONFIGURE_DEPENDS ops/*.cpp)

warpglass_add_library(sim
    PRECOMPILE Standard
    SOURCES
        Kernel.cpp
        LoadedModule.cpp
        Observer.cpp
        Simulator.cpp
        decode/Decoder.cpp
        decode/Draft.cpp
        decode/Frame.cpp
        decode/Fusion.cpp
        decode/Indexing.cpp
        decode/KernelBuilder.cpp
        decode/Lowering.cpp
        decode/Refusal.cpp
        decode/RoutineBuilder.cpp
        decode/Syntax.cpp
        decode/UnsetRegisters.cpp
        decode/WaitLoops.cpp
        memory/Access.cpp
        memory/BadAccess.cpp
        memory/Heap.cpp
        memory/Memory.cpp
        memory/OverrunCause.cpp
        memory/PendingSums.cpp
        memory/Touch.cpp
        run/CallStack.cpp
        run/Crew.cpp
        run/Flow.cpp
        run/GpuStack.cpp
        run/Grid.cpp
        run/Journal.cpp
        run/Launch.cpp
        run/PendingCopies.cpp
        run/Recurrence.cpp
        run/Scheduler.cpp
        run/Turn.cpp
        run/Whereabouts.cpp
        simd/Avx2.cpp
        simd/Avx512.cpp
        simd/Portable.cpp
        simd/VectorHandlers.cpp
        ${families}
    USES warpglass_ptx)

# The host compiler must not fuse a multiplication and an addition that the GPU keeps apart.
target_compile_options(warpglass_sim PRIVATE -ffp-contract=off)

# Sanitizers turn no call into a jump. See proceed() in Op.h.
if(WARPGLASS_SANITIZE)
    target_compile_definitions(warpglass_sim PUBLIC WARPGLASS_SANITIZED)
endif()
