warpglass_add_library(ui_document
    PRECOMPILE QtWidgets
    SOURCES
        Breakpoints.cpp
        CellStory.cpp
        Chores.cpp
        Debugging.cpp
        Document.cpp
        DocumentFiles.cpp
        Edits.cpp
        Problems.cpp
        Recovery.cpp
        Selection.cpp
        Session.cpp
        SettingsFile.cpp
        Storage.cpp
        Task.cpp
        Workspace.cpp
    USES warpglass_model warpglass_experiment_debug Qt6::Widgets)
