warpglass_add_test_program(debug-tests
    SUITES
        ExplainTest.cpp
        RewindTest.cpp
        SteppingTest.cpp
        StopTest.cpp
        VariablePropertyTest.cpp
    SOURCES
        DebugRig.cpp
    USES warpglass_test_workbench warpglass_test_processes warpglass_worker)
