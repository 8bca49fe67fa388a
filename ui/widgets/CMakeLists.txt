warpglass_add_library(ui_widgets
    PRECOMPILE QtWidgets
    USES warpglass_model Qt6::Widgets ${WARPGLASS_QSCINTILLA}
    PRIVATE_USES QCustomPlotQt6::QCustomPlotQt6)
