warpglass_add_test_program(compile-tests
    SUITES
        CompileCacheTest.cpp
        CompilerTest.cpp
        HeaderTest.cpp
        HintTest.cpp
        HostCodeTest.cpp
        LaunchSiteTest.cpp
        PassPropertyTest.cpp
        SignatureTest.cpp
    SOURCES
        Compiling.cpp
    USES warpglass_test_processes warpglass_worker)

add_executable(course-survey EXCLUDE_FROM_ALL ../bench/CourseSurvey.cpp)
target_link_libraries(course-survey PRIVATE warpglass_compile warpglass_sim)

add_executable(typing-bench EXCLUDE_FROM_ALL ../bench/TypingBench.cpp)
target_link_libraries(typing-bench PRIVATE warpglass_ui_editor Qt6::Test)
warpglass_precompile(typing-bench QtWidgets)
add_dependencies(typing-bench warpglass-worker)
