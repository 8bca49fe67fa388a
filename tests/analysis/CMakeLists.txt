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
    USES warpglass_test_workbench warpglass_test_processes)
