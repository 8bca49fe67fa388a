warpglass_add_library(ui_problems COLD
    PRECOMPILE QtWidgets
    USES warpglass_ui_document warpglass_ui_widgets)
