warpglass_add_library(ui_lessons COLD
    PRECOMPILE QtWidgets
    USES warpglass_lessons warpglass_ui_document warpglass_ui_widgets)
