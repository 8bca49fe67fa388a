warpglass_add_test_program(measure-tests WIDGETS
    SUITES
        DeviceFiguresTest.cpp
        EstimateTest.cpp
        GpuProfileTest.cpp
        SamplingTest.cpp
        StandInGpuTest.cpp
    GPU_SUITES
        BenchTest.cpp
        CalibrationTest.cpp
        OccupancyTest.cpp
        SweepTest.cpp
        TuneWindowTest.cpp
    SOURCES Measuring.cpp
    USES
        warpglass_compile
        warpglass_cuda_headers
        warpglass_measure
        warpglass_sim
        warpglass_test_processes
        warpglass_tuning
        warpglass_test_window)
add_dependencies(measure-tests warpglass_fake_driver)
target_compile_definitions(measure-tests PRIVATE
    WARPGLASS_FAKE_DRIVER_FOLDER="$<TARGET_FILE_DIR:warpglass_fake_driver>")

add_executable(gpu-bench EXCLUDE_FROM_ALL ../bench/gpu/GpuBench.cpp)
target_link_libraries(gpu-bench PRIVATE warpglass_ui_window)
warpglass_precompile(gpu-bench QtWidgets)
add_dependencies(gpu-bench warpglass-worker)
