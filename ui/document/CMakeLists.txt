warpglass_add_library(ui_document COLD
    PRECOMPILE QtWidgets
    USES warpglass_ui_backend)
