warpglass_add_library(grading COLD
    PRECOMPILE QtCore
    USES warpglass_lessons
    PRIVATE_USES ${WARPGLASS_CSV_LIBRARY})

file(CREATE_LINK ${PROJECT_SOURCE_DIR}/resources/gradescope ${PROJECT_BINARY_DIR}/share/warpglass/gradescope SYMBOLIC)
