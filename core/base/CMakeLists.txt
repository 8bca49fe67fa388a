warpglass_add_library(base
    PRECOMPILE Standard
    USES fmt::fmt tl::expected)
