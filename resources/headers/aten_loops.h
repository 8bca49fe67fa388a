// The grid-stride loops of PyTorch's ATen/cuda/detail/KernelUtils.h.
#pragma once

#include <aten.h>

#define CUDA_KERNEL_LOOP_TYPE(index, count, Index)                                                           \
    for (int64_t place_ = int64_t(blockIdx.x) * blockDim.x + threadIdx.x; place_ < (count);                  \
         place_ += int64_t(blockDim.x) * gridDim.x)                                                          \
        if (Index index = place_; true)

#define CUDA_KERNEL_LOOP(index, count) CUDA_KERNEL_LOOP_TYPE(index, count, int)
