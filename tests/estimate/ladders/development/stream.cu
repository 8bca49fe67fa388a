//: saxpy --grid 64 --block 256 --arg n=2^14 --arg x=zeros(2^14) --arg y=zeros(2^14)
//: saxpy --grid 4096 --block 256 --arg n=2^20 --arg x=zeros(2^20) --arg y=zeros(2^20)
//: saxpy --grid 65536 --block 256 --arg n=2^24 --arg x=zeros(2^24) --arg y=zeros(2^24)
//: saxpy --grid 524288 --block 32 --arg n=2^24 --arg x=zeros(2^24) --arg y=zeros(2^24)
//: saxpy --grid 16384 --block 1024 --arg n=2^24 --arg x=zeros(2^24) --arg y=zeros(2^24)
//: wide --grid 16384 --block 256 --arg x=zeros(2^22) --arg y=zeros(2^22)
//: chunked --grid 1024 --block 256 --arg each=32 --arg x=zeros(2^23) --arg y=zeros(2^23)
//: looped --grid 132 --block 128 --arg n=2^23 --arg x=zeros(2^23) --arg y=zeros(2^23)
//: looped --grid 528 --block 256 --arg n=2^23 --arg x=zeros(2^23) --arg y=zeros(2^23)
__global__ void saxpy(int n, const float *x, float *y)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] += 3 * x[i];
}

__global__ void wide(const float4 *x, float4 *y)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const float4 a = x[i], b = y[i];
    y[i] = make_float4(b.x + 3 * a.x, b.y + 3 * a.y, b.z + 3 * a.z, b.w + 3 * a.w);
}

__global__ void chunked(int each, const float *x, float *y)
{
    const int first = (blockIdx.x * blockDim.x + threadIdx.x) * each;
    for (int i = first; i < first + each; ++i) y[i] += 3 * x[i];
}

__global__ void looped(int n, const float *x, float *y)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) y[i] += 3 * x[i];
}
