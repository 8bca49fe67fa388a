warpglass_add_test_program(ui-tests WIDGETS
    SUITES
        AnalysisTest.cpp
        ArgumentsTest.cpp
        DataGridTest.cpp
        DataTest.cpp
        DebuggerTest.cpp
        DocumentTest.cpp
        EditorTest.cpp
        EditorToolsTest.cpp
        FilesTest.cpp
        FullDiskTest.cpp
        IconTest.cpp
        LaunchesAndHeadersTest.cpp
        ManualAndPresentationTest.cpp
        PastingTest.cpp
        PictureTest.cpp
        PlotTest.cpp
        SettingsFileTest.cpp
        TabsTest.cpp
        TwoWindowsTest.cpp
        WholeProgramTest.cpp
    GPU_SUITES
        WindowTest.cpp
    USES warpglass_test_processes warpglass_test_window)
add_dependencies(ui-tests warpglass_fake_driver)
target_compile_definitions(ui-tests PRIVATE
    WARPGLASS_FAKE_DRIVER_FOLDER="$<TARGET_FILE_DIR:warpglass_fake_driver>")

add_executable(grid-bench EXCLUDE_FROM_ALL ../bench/GridBench.cpp)
target_link_libraries(grid-bench PRIVATE warpglass_ui_widgets)
warpglass_precompile(grid-bench QtWidgets)

add_executable(debug-bench EXCLUDE_FROM_ALL ../bench/DebugBench.cpp)
target_link_libraries(debug-bench PRIVATE warpglass_ui_window Qt6::Test)
warpglass_precompile(debug-bench QtWidgets)
add_dependencies(debug-bench warpglass-worker)
