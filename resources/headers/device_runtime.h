// The functions of CUDA's device runtime that have a meaning in a kernel which launches no other.
#pragma once

// A source that does launch kernels is given the toolkit's own header.
#ifndef __CUDACC_RDC__

// Only calls of the runtime set a thread's error, and none of those that can fail is here.
__device__ inline cudaError_t cudaGetLastError()
{
    return cudaSuccess;
}

__device__ inline cudaError_t cudaPeekAtLastError()
{
    return cudaSuccess;
}

__device__ inline const char *cudaGetErrorName(cudaError_t error)
{
    return error == cudaSuccess ? "cudaSuccess" : "unrecognized error code";
}

__device__ inline const char *cudaGetErrorString(cudaError_t error)
{
    return error == cudaSuccess ? "no error" : "unrecognized error code";
}

// Before compute capability 9.0, launches cannot overlap.
__device__ inline void cudaGridDependencySynchronize()
{
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

__device__ inline void cudaTriggerProgrammaticLaunchCompletion()
{
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents;");
#endif
}

#endif
