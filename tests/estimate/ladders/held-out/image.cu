//: grey --grid 128,512 --block 32,8 --arg n=4096 --arg rgb=zeros(3*2^24) --arg out=zeros(2^24)
//: grey --grid 1024,1024 --block 4,4 --arg n=4096 --arg rgb=zeros(3*2^24) --arg out=zeros(2^24)
//: grey --grid 16,64 --block 32,8 --arg n=512 --arg rgb=zeros(3*2^18) --arg out=zeros(2^18)
//: life --grid 128,128 --block 16,16 --arg n=2048 --arg in=random(2^22,max=1) --arg out=zeros(2^22)
//: turn --grid 128,128 --block 16,16 --arg n=2048 --arg in=zeros(2^22) --arg out=zeros(2^22)
__global__ void grey(int n, const unsigned char *rgb, unsigned char *out)
{
    const int i = (blockIdx.y * blockDim.y + threadIdx.y) * n + blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = 0.21f * rgb[3 * i] + 0.72f * rgb[3 * i + 1] + 0.07f * rgb[3 * i + 2];
}

__global__ void life(int n, const int *in, int *out)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    int near = -in[y * n + x];
    for (int v = -1; v <= 1; ++v)
        for (int u = -1; u <= 1; ++u) near += in[(y + v + n) % n * n + (x + u + n) % n];
    out[y * n + x] = near == 3 || (near == 2 && in[y * n + x]);
}

__global__ void turn(int n, const float *in, float *out)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    out[y * n + x] = in[(n - 1 - x) * n + y];
}
