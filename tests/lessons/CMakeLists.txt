warpglass_add_test_program(lessons-tests WIDGETS
    SUITES
        ClassTest.cpp
        GradingTest.cpp
        LessonFilesTest.cpp
        LessonPanelTest.cpp
        LessonsTest.cpp
        PackTest.cpp
        TeachingWindowTest.cpp
    GPU_SUITES
        ExamplesTest.cpp
    SOURCES OwnLesson.cpp
    USES warpglass_grading warpglass_test_processes warpglass_ui_lessons warpglass_test_window warpglass_worker)
