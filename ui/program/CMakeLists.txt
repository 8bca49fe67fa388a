warpglass_add_library(ui_program COLD
    PRECOMPILE QtWidgets
    USES warpglass_report warpglass_ui_document warpglass_ui_widgets)
