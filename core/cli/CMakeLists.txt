find_package(CLI11 2.1 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)

warpglass_add_library(cli
    PRECOMPILE QtCore
    SOURCES
        CommandLine.cpp
        CompileCommand.cpp
        DevicesCommand.cpp
        ExportCommand.cpp
        Flags.cpp
        Options.cpp
        Overrides.cpp
        RunCommand.cpp
        RunFlags.cpp
        Saves.cpp
        Waiter.cpp
        WindowCommand.cpp
        print/AnalysisText.cpp
        print/BufferText.cpp
        print/JsonPrinter.cpp
        print/Table.cpp
        print/TextPrinter.cpp
    USES warpglass_experiment
    PRIVATE_USES CLI11::CLI11 nlohmann_json::nlohmann_json)
set_source_files_properties(Flags.cpp PROPERTIES
    COMPILE_DEFINITIONS WARPGLASS_VERSION="${PROJECT_VERSION}"
    # CLI11 runs once, and optimising it takes longer than all the rest of this folder.
    COMPILE_OPTIONS -O0
    SKIP_PRECOMPILE_HEADERS ON)

add_subdirectory(measure)
add_subdirectory(debug)
add_subdirectory(setup)
add_subdirectory(workshop)
