warpglass_add_test_program(debug-tests
    SUITES
        ExplainTest.cpp
        RewindTest.cpp
        SteppingTest.cpp
        StopTest.cpp
        VariablePropertyTest.cpp
    SOURCES
        DebugRig.cpp
        ../experiment/Workbench.cpp
    USES warpglass_experiment warpglass_test_processes warpglass_worker)
