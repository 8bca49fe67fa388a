warpglass_add_library(ui_counters COLD
    PRECOMPILE QtWidgets
    USES warpglass_ui_document warpglass_ui_widgets)
