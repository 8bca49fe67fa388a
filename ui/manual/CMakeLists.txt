warpglass_add_library(ui_manual COLD
    PRECOMPILE QtWidgets
    USES warpglass_ui_widgets)

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md ${PROJECT_SOURCE_DIR}/docs/*.png)
qt_add_resources(warpglass_ui_manual manual PREFIX / BASE ${PROJECT_SOURCE_DIR} FILES ${pages})
