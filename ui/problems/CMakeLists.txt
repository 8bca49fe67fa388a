warpglass_add_library(ui_problems
    PRECOMPILE QtWidgets
    USES warpglass_ui_document warpglass_ui_widgets)
