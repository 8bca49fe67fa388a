find_package(tomlplusplus REQUIRED)
find_library(WARPGLASS_CSV_LIBRARY csv REQUIRED)

warpglass_add_library(experiment
    PRECOMPILE QtCore
    SOURCES
        Binding.cpp
        BufferPlan.cpp
        Checks.cpp
        Comparison.cpp
        Defaults.cpp
        Experiment.cpp
        FillCache.cpp
        Guesses.cpp
        Inputs.cpp
        Run.cpp
        RunReport.cpp
        Runner.cpp
        Text.cpp
        data/Ambiguities.cpp
        data/CellKinds.cpp
        data/CellReader.cpp
        data/Clipboard.cpp
        data/DataFiles.cpp
        data/FieldNames.cpp
        data/Formats.cpp
        data/Npy.cpp
        data/NpyHeader.cpp
        data/Rows.cpp
        data/Table.cpp
        data/TableFiles.cpp
        data/TableLayout.cpp
        data/TableOptions.cpp
        data/TableReading.cpp
        export/DeviceCode.cpp
        export/HostData.cpp
        export/HostHelpers.cpp
        export/HostProgram.cpp
        export/Spelling.cpp
        files/ExperimentFile.cpp
        files/ExperimentReader.cpp
        files/ExperimentWriter.cpp
        files/Files.cpp
        files/InputFiles.cpp
        files/SourceFiles.cpp
        files/TomlPatch.cpp
        files/TomlReader.cpp
        values/ElementTypes.cpp
        values/Fill.cpp
        values/Formula.cpp
        values/FormulaParser.cpp
        values/Operations.cpp
        values/Scope.cpp
        values/Sequences.cpp
        values/Value.cpp
        values/ValueWriter.cpp
        values/WideNumber.cpp
    USES warpglass_client
    PRIVATE_USES tomlplusplus::tomlplusplus ${WARPGLASS_CSV_LIBRARY})

add_subdirectory(tuning)
add_subdirectory(debug)
add_subdirectory(lessons)
add_subdirectory(grading)
add_subdirectory(setup)
