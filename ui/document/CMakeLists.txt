warpglass_add_library(ui_document
    PRECOMPILE QtWidgets
    USES warpglass_ui_backend)
