warpglass_add_library(cuda
    PRECOMPILE Standard
    USES warpglass_hardware
    PRIVATE_USES warpglass_cuda_headers warpglass_ptx)

file(READ ${WARPGLASS_CUDA_ROOT}/include/cuda.h driver_header)
string(REGEX MATCHALL "\n +CU_DEVICE_ATTRIBUTE_[A-Z0-9_]+ *= *[0-9]+" attribute_rows "${driver_header}")
list(TRANSFORM attribute_rows REPLACE "\n +CU_DEVICE_ATTRIBUTE_([A-Z0-9_]+) *= *([0-9]+)" "    {\\2, \"\\1\"},\n")
list(JOIN attribute_rows "" attribute_rows)
configure_file(AttributeNames.h.in generated/AttributeNames.h @ONLY)
target_include_directories(warpglass_cuda SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
