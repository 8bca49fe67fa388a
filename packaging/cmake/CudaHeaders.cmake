# Finds CUDA's headers: warpglass_cuda_headers. The driver, NVRTC and NVML are loaded at run time, so nothing
# is linked, and no nvcc is needed. WARPGLASS_CUDA_ROOT is the folder above the headers.
#
# Run as a script, with `cmake -P`, it only fails if there are none.

function(warpglass_check_cuda_root usable folder)
    if(EXISTS ${folder}/include/cuda.h)
        file(STRINGS ${folder}/include/cuda.h version REGEX "^#define CUDA_VERSION 1[2-9][0-9][0-9][0-9]")
    endif()
    if(NOT version)
        set(${usable} FALSE PARENT_SCOPE)
    endif()
endfunction()

if(NOT "$ENV{WARPGLASS_CUDA}" STREQUAL "")
    set(roots $ENV{WARPGLASS_CUDA})
else()
    file(GLOB versioned /usr/local/cuda-1[23].*)
    list(REVERSE versioned)
    # pip puts the folder of a build's wheels among the prefixes.
    list(TRANSFORM CMAKE_PREFIX_PATH APPEND /nvidia/cu13 OUTPUT_VARIABLE wheels)
    set(roots $ENV{CUDA_HOME} $ENV{CUDA_PATH} /usr/local/cuda ${versioned} /opt/cuda
        $ENV{CONDA_PREFIX}/targets/x86_64-linux $ENV{CONDA_PREFIX}/targets/sbsa-linux
        ${CMAKE_CURRENT_LIST_DIR}/../../.cuda ${wheels} /usr)
endif()
find_path(WARPGLASS_CUDA_ROOT include/nvrtc.h PATHS ${roots}
    VALIDATOR warpglass_check_cuda_root NO_DEFAULT_PATH NO_CACHE)
if(NOT WARPGLASS_CUDA_ROOT)
    message(FATAL_ERROR "The headers of CUDA 12 or 13 were not found. `packaging/fetch-cuda .cuda` fetches them, "
        "or set WARPGLASS_CUDA to a toolkit's folder.")
endif()

if(NOT CMAKE_SCRIPT_MODE_FILE)
    add_library(warpglass_cuda_headers INTERFACE)
    target_include_directories(warpglass_cuda_headers SYSTEM INTERFACE ${WARPGLASS_CUDA_ROOT}/include)
endif()
