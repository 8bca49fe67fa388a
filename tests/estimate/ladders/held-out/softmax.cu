//: byThreads --grid 16 --block 256 --arg n=1024 --arg x=random(2^22) --arg y=zeros(2^22)
//: byWarps --grid 512 --block 256 --arg n=1024 --arg x=random(2^22) --arg y=zeros(2^22)
//: byBlocks --grid 4096 --block 256 --arg n=1024 --arg x=random(2^22) --arg y=zeros(2^22)
//: byBlocks --grid 4096 --block 1024 --arg n=1024 --arg x=random(2^22) --arg y=zeros(2^22)
__global__ void byThreads(int n, const float *x, float *y)
{
    const int first = (blockIdx.x * blockDim.x + threadIdx.x) * n;
    float sum = 0;
    for (int k = 0; k < n; ++k) sum += expf(x[first + k]);
    for (int k = 0; k < n; ++k) y[first + k] = expf(x[first + k]) / sum;
}

__global__ void byWarps(int n, const float *x, float *y)
{
    const int first = (blockIdx.x * blockDim.x + threadIdx.x) / 32 * n, lane = threadIdx.x % 32;
    float sum = 0;
    for (int k = lane; k < n; k += 32) sum += expf(x[first + k]);
    for (int gap = 16; gap > 0; gap /= 2) sum += __shfl_xor_sync(~0u, sum, gap);
    for (int k = lane; k < n; k += 32) y[first + k] = expf(x[first + k]) / sum;
}

__global__ void byBlocks(int n, const float *x, float *y)
{
    __shared__ float sums[1024];
    const int first = blockIdx.x * n, t = threadIdx.x;
    float sum = 0;
    for (int k = t; k < n; k += blockDim.x) sum += expf(x[first + k]);
    sums[t] = sum;
    __syncthreads();
    for (int gap = blockDim.x / 2; gap > 0; gap /= 2) {
        if (t < gap) sums[t] += sums[t + gap];
        __syncthreads();
    }
    for (int k = t; k < n; k += blockDim.x) y[first + k] = expf(x[first + k]) / sums[0];
}
