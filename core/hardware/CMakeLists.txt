warpglass_add_library(hardware
    PRECOMPILE Standard
    USES warpglass_model
    PRIVATE_USES warpglass_cuda_headers)
