find_package(Qt6 6.4 REQUIRED COMPONENTS Test)
find_package(rapidcheck REQUIRED)
include(support/Suites.cmake)

warpglass_add_test_library(suite SOURCES support/Suite.cpp USES warpglass_hardware Qt6::Test)
target_compile_definitions(warpglass_test_suite PRIVATE WARPGLASS_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
warpglass_add_test_library(processes SOURCES support/FullDisk.cpp support/Processes.cpp USES warpglass_client)
add_dependencies(warpglass_test_processes warpglass warpglass-nvcc warpglass-runtime)
warpglass_add_test_library(jobs SOURCES client/Jobs.cpp USES warpglass_client)
warpglass_add_test_library(workbench SOURCES experiment/Workbench.cpp USES warpglass_experiment warpglass_test_suite)
warpglass_add_test_library(window SOURCES ui/WindowRig.cpp USES warpglass_ui_window warpglass_test_suite)

warpglass_add_test_program(core-tests
    SUITES
        cli/CommandLineTest.cpp
        cli/OutputFilesTest.cpp
        cli/DeviceCodeTest.cpp
        cli/LimitsTest.cpp
        cli/NpzTest.cpp
        cli/ReportPageTest.cpp
        cli/SpoiltExampleTest.cpp
        cli/SuppressionTest.cpp
        client/RouteTest.cpp
        model/CgroupsTest.cpp
        model/ChildProcessTest.cpp
        model/LaunchCheckTest.cpp
        model/ScalarTest.cpp
        model/SharedMemoryTest.cpp
        model/SignalsTest.cpp
        model/WordingTest.cpp
        protocol/EncodingTest.cpp
        structure/IncludeTest.cpp
        structure/PortabilityTest.cpp
        structure/TypeNameTest.cpp
    GPU_SUITES
        cli/RunCommandTest.cpp
        cli/ViewsTest.cpp
        client/ClientTest.cpp
    SOURCES structure/Sources.cpp
    USES warpglass_platform_program warpglass_sim warpglass_test_jobs warpglass_test_processes)
target_compile_definitions(core-tests PRIVATE WARPGLASS_QT_HEADERS="${QT6_INSTALL_PREFIX}/${QT6_INSTALL_HEADERS}")

add_executable(recovery-bench bench/RecoveryBench.cpp)
target_link_libraries(recovery-bench PRIVATE warpglass_test_jobs)

add_subdirectory(api)
add_subdirectory(cuda)
add_subdirectory(sim)
add_subdirectory(bench/simulator)
add_subdirectory(compile)
add_subdirectory(experiment)
add_subdirectory(analysis)
add_subdirectory(differential)
add_subdirectory(ui)
add_subdirectory(debug)
add_subdirectory(measure)
add_subdirectory(lessons)
add_subdirectory(field)
add_subdirectory(programs)
