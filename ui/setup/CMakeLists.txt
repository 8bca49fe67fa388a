warpglass_add_library(ui_setup COLD
    PRECOMPILE QtWidgets
    USES warpglass_doctor warpglass_ui_document warpglass_ui_widgets)
