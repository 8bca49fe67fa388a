// PyTorch's ATen/cuda/Atomic.cuh, for the types that a GPU can add in one instruction.
#pragma once

#include <aten.h>

__device__ inline int gpuAtomicAdd(int *address, int value) { return atomicAdd(address, value); }
__device__ inline float gpuAtomicAdd(float *address, float value) { return atomicAdd(address, value); }
__device__ inline double gpuAtomicAdd(double *address, double value) { return atomicAdd(address, value); }

__device__ inline void gpuAtomicAdd(int64_t *address, int64_t value)
{
    atomicAdd(reinterpret_cast<unsigned long long *>(address), static_cast<unsigned long long>(value));
}

__device__ inline at::Half gpuAtomicAdd(at::Half *address, at::Half value)
{
    return atomicAdd(reinterpret_cast<__half *>(address), __ushort_as_half(value.x));
}

__device__ inline at::BFloat16 gpuAtomicAdd(at::BFloat16 *address, at::BFloat16 value)
{
    return atomicAdd(reinterpret_cast<__nv_bfloat16 *>(address), __ushort_as_bfloat16(value.x));
}

template <class T, class Value>
__device__ void gpuAtomicAddNoReturn(T *address, Value value) { gpuAtomicAdd(address, value); }

__device__ inline void atomicAdd(int64_t *address, int64_t value) { gpuAtomicAdd(address, value); }
__device__ inline at::Half atomicAdd(at::Half *address, at::Half value) { return gpuAtomicAdd(address, value); }
__device__ inline at::BFloat16 atomicAdd(at::BFloat16 *address, at::BFloat16 value) { return gpuAtomicAdd(address, value); }
