warpglass_add_library(ui_tune COLD
    PRECOMPILE QtWidgets
    USES warpglass_report warpglass_tuning warpglass_ui_document warpglass_ui_widgets)
