warpglass_add_library(measure
    PRECOMPILE Standard
    USES warpglass_cuda
    PRIVATE_USES warpglass_cuda_headers)
