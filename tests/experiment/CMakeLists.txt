warpglass_add_test_program(experiment-tests
    SUITES
        BindingTest.cpp
        ExperimentCommandsTest.cpp
        ExperimentFileTest.cpp
        FormulaTest.cpp
        HostLaunchTest.cpp
        NpyTest.cpp
        TableTest.cpp
    GPU_SUITES
        RunnerTest.cpp
    USES warpglass_test_workbench warpglass_export)
add_dependencies(experiment-tests warpglass)

add_executable(import-bench EXCLUDE_FROM_ALL ../bench/ImportBench.cpp)
target_link_libraries(import-bench PRIVATE warpglass_experiment)
