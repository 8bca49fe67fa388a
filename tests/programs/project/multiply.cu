#include "scale.cuh"

__device__ int addend = 100;

template <class T>
__device__ __noinline__ T same(T value) { return value; }

__device__ int multiply(int number)
{
    return same(number) * factor;
}
