warpglass_add_library(ui_document
    PRECOMPILE QtWidgets
    USES warpglass_experiment Qt6::Widgets)
