warpglass_add_library(grading COLD
    PRECOMPILE QtCore
    USES warpglass_lessons
    PRIVATE_USES ${WARPGLASS_CSV_LIBRARY})
