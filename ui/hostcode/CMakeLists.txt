warpglass_add_library(ui_hostcode COLD
    PRECOMPILE QtWidgets
    USES warpglass_export warpglass_ui_document warpglass_ui_widgets)
