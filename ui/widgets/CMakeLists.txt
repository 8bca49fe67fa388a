warpglass_add_library(ui_widgets
    PRECOMPILE QtWidgets
    USES warpglass_pictures Qt6::Widgets ${WARPGLASS_QSCINTILLA}
    PRIVATE_USES QCustomPlotQt6::QCustomPlotQt6 Qt6::Svg)

file(GLOB icons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg)
qt_add_resources(warpglass_ui_widgets icons PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${icons})
