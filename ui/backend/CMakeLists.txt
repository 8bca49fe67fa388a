warpglass_add_library(ui_backend COLD
    PRECOMPILE QtWidgets
    USES warpglass_experiment Qt6::Widgets)
