warpglass_add_library(ui_window COLD
    PRECOMPILE QtWidgets
    USES warpglass_ui_document warpglass_ui_widgets
    PRIVATE_USES warpglass_lessons)

file(GLOB_RECURSE examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/examples/*)
qt_add_resources(warpglass_ui_window examples PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${examples})
