//: byRows --grid 16 --block 256 --arg n=4096 --arg a=zeros(2^24) --arg x=zeros(4096) --arg y=zeros(4096)
//: byColumns --grid 16 --block 256 --arg n=4096 --arg a=zeros(2^24) --arg x=zeros(4096) --arg y=zeros(4096)
//: byWarps --grid 512 --block 256 --arg n=4096 --arg a=zeros(2^24) --arg x=zeros(4096) --arg y=zeros(4096)
__global__ void byRows(int n, const float *a, const float *x, float *y)
{
    const int row = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int k = 0; k < n; ++k) sum += a[row * n + k] * x[k];
    y[row] = sum;
}

__global__ void byColumns(int n, const float *a, const float *x, float *y)
{
    const int column = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int k = 0; k < n; ++k) sum += a[k * n + column] * x[k];
    y[column] = sum;
}

__global__ void byWarps(int n, const float *a, const float *x, float *y)
{
    const int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
    float sum = 0;
    for (int k = threadIdx.x % 32; k < n; k += 32) sum += a[row * n + k] * x[k];
    for (int gap = 16; gap > 0; gap /= 2) sum += __shfl_xor_sync(~0u, sum, gap);
    if (threadIdx.x % 32 == 0) y[row] = sum;
}
