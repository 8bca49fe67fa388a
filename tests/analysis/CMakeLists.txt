warpglass_add_test_program(analysis-tests
    SUITES
        AnalysisCommandTest.cpp
        CheckTest.cpp
        CounterTest.cpp
        CureTest.cpp
        PlacesTest.cpp
        RacePropertyTest.cpp
        TraceTest.cpp
    GPU_SUITES
        EmptyBufferTest.cpp
    SOURCES
        Inspecting.cpp
        ../experiment/Workbench.cpp
    USES warpglass_experiment warpglass_test_processes)
