//: byThreads --grid 512 --block 256 --arg width=32 --arg at=random(2^22,max=2^17-1) --arg a=zeros(2^22) --arg x=zeros(2^17) --arg y=zeros(2^17)
//: byColumns --grid 512 --block 256 --arg width=32 --arg at=random(2^22,max=2^17-1) --arg a=zeros(2^22) --arg x=zeros(2^17) --arg y=zeros(2^17)
//: byAtomics --grid 16384 --block 256 --arg width=32 --arg at=random(2^22,max=2^17-1) --arg a=zeros(2^22) --arg x=zeros(2^17) --arg y=zeros(2^17)
__global__ void byThreads(int width, const int *at, const float *a, const float *x, float *y)
{
    const int row = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int k = row * width; k < (row + 1) * width; ++k) sum += a[k] * x[at[k]];
    y[row] = sum;
}

__global__ void byColumns(int width, const int *at, const float *a, const float *x, float *y)
{
    const int row = blockIdx.x * blockDim.x + threadIdx.x, rows = gridDim.x * blockDim.x;
    float sum = 0;
    for (int k = 0; k < width; ++k) sum += a[k * rows + row] * x[at[k * rows + row]];
    y[row] = sum;
}

__global__ void byAtomics(int width, const int *at, const float *a, const float *x, float *y)
{
    const int k = blockIdx.x * blockDim.x + threadIdx.x;
    atomicAdd(&y[k / width], a[k] * x[at[k]]);
}
