warpglass_add_library(ui_window COLD
    PRECOMPILE QtWidgets
    USES warpglass_ui_document warpglass_ui_widgets
    PRIVATE_USES
        warpglass_ui_counters
        warpglass_ui_debugger
        warpglass_ui_devices
        warpglass_ui_editor
        warpglass_ui_hostcode
        warpglass_ui_launch
        warpglass_ui_lessons
        warpglass_ui_pictures
        warpglass_ui_problems
        warpglass_ui_results
        warpglass_ui_setup
        warpglass_ui_tune)

file(GLOB_RECURSE examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/examples/*)
qt_add_resources(warpglass_ui_window examples PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${examples})
