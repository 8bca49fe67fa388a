warpglass_add_library(ui_results
    PRECOMPILE QtWidgets
    SOURCES
        BufferDialog.cpp
        BufferFiles.cpp
        BufferGrids.cpp
        Pasting.cpp
        PlotPane.cpp
        ResultsPanel.cpp
        Sources.cpp
        StatisticsLine.cpp
        StoryBar.cpp
        TableDialog.cpp
        VerdictBar.cpp
    USES warpglass_ui_document warpglass_ui_widgets)
