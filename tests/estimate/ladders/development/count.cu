//: counted --grid 8192 --block 256 --arg x=random(2^21) --arg count=zeros(1)
//: binned --grid 8192 --block 256 --arg x=random(2^21,max=15) --arg bins=zeros(2^20)
//: binned --grid 8192 --block 256 --arg x=random(2^21,max=4095) --arg bins=zeros(2^20)
//: binned --grid 8192 --block 256 --arg x=random(2^21,max=2^20-1) --arg bins=zeros(2^20)
//: weighed --grid 512 --block 256 --arg n=2^21 --arg x=random(2^21,max=63) --arg bins=zeros(64)
//: perWarp --grid 8192 --block 256 --arg x=random(2^21) --arg total=zeros(1)
__global__ void counted(const float *x, int *count)
{
    if (x[blockIdx.x * blockDim.x + threadIdx.x] > 0.5f) atomicAdd(count, 1);
}

__global__ void binned(const int *x, int *bins) { atomicAdd(&bins[x[blockIdx.x * blockDim.x + threadIdx.x]], 1); }

__global__ void weighed(int n, const int *x, float *bins)
{
    __shared__ float own[64];
    if (threadIdx.x < 64) own[threadIdx.x] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) atomicAdd(&own[x[i]], 0.5f);
    __syncthreads();
    if (threadIdx.x < 64) atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

__global__ void perWarp(const float *x, float *total)
{
    float sum = x[blockIdx.x * blockDim.x + threadIdx.x];
    for (int gap = 16; gap > 0; gap /= 2) sum += __shfl_xor_sync(~0u, sum, gap);
    if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}
