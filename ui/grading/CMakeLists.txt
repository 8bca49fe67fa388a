warpglass_add_library(ui_grading COLD
    PRECOMPILE QtWidgets
    USES warpglass_grading warpglass_ui_backend warpglass_ui_widgets)
