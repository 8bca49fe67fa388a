//: doubling --grid 4096 --block 1024 --arg x=zeros(2^22)
//: doubling --grid 32768 --block 128 --arg x=zeros(2^22)
//: tree --grid 4096 --block 512 --arg x=zeros(2^22)
//: shuffled --grid 16384 --block 256 --arg x=zeros(2^22)
//: serial --grid 16384 --block 256 --arg x=zeros(2^22)
__global__ void doubling(int *x)
{
    __shared__ int sums[1024];
    const int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    sums[t] = x[i];
    for (int gap = 1; gap < blockDim.x; gap *= 2) {
        __syncthreads();
        const int before = t >= gap ? sums[t - gap] : 0;
        __syncthreads();
        sums[t] += before;
    }
    x[i] = sums[t];
}

__global__ void tree(int *x)
{
    __shared__ int sums[1024];
    const int t = threadIdx.x, first = blockIdx.x * 1024;
    sums[t] = x[first + t];
    sums[t + 512] = x[first + t + 512];
    for (int gap = 1; gap < 1024; gap *= 2) {
        __syncthreads();
        if (const int i = (t + 1) * 2 * gap - 1; i < 1024) sums[i] += sums[i - gap];
    }
    for (int gap = 256; gap > 0; gap /= 2) {
        __syncthreads();
        if (const int i = (t + 1) * 2 * gap - 1; i + gap < 1024) sums[i + gap] += sums[i];
    }
    __syncthreads();
    x[first + t] = sums[t];
    x[first + t + 512] = sums[t + 512];
}

__global__ void shuffled(int *x)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    int sum = x[i];
    for (int gap = 1; gap < 32; gap *= 2) {
        const int before = __shfl_up_sync(~0u, sum, gap);
        if (threadIdx.x % 32 >= gap) sum += before;
    }
    x[i] = sum;
}

__global__ void serial(int *x)
{
    __shared__ int sums[256];
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    sums[threadIdx.x] = x[i];
    __syncthreads();
    if (threadIdx.x == 0)
        for (int k = 1; k < blockDim.x; ++k) sums[k] += sums[k - 1];
    __syncthreads();
    x[i] = sums[threadIdx.x];
}
