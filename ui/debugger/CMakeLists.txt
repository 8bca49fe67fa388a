warpglass_add_library(ui_debugger COLD
    PRECOMPILE QtWidgets
    USES warpglass_ui_document warpglass_ui_widgets)
