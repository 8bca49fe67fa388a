warpglass_add_test_program(program-tests
    SUITES
        HostMistakeTest.cpp
        ProgramControlTest.cpp
        ProjectTest.cpp
    GPU_SUITES
        RuntimeApiTest.cpp
    SOURCES Programs.cpp
    USES warpglass_test_processes warpglass_experiment)
