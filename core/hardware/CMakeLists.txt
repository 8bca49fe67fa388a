warpglass_add_library(hardware COLD
    PRECOMPILE Standard
    USES warpglass_model
    PRIVATE_USES warpglass_cuda_headers)
