warpglass_add_library(ui_launch
    PRECOMPILE QtWidgets
    USES warpglass_ui_document warpglass_ui_widgets)
