//: direct --grid 64,256 --block 32,8 --arg n=2048 --arg radius=1 --arg in=zeros(2^22) --arg out=zeros(2^22)
//: direct --grid 64,256 --block 32,8 --arg n=2048 --arg radius=3 --arg in=zeros(2^22) --arg out=zeros(2^22)
//: direct --grid 2048,8 --block 1,256 --arg n=2048 --arg radius=1 --arg in=zeros(2^22) --arg out=zeros(2^22)
//: tiled --grid 128,128 --block 16,16 --arg n=2048 --arg in=zeros(2^22) --arg out=zeros(2^22)
//: fivePoint --grid 128,512 --block 32,8 --arg n=4096 --arg in=zeros(2^24) --arg out=zeros(2^24)
__global__ void direct(int n, int radius, const float *in, float *out)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0;
    for (int v = y - radius; v <= y + radius; ++v)
        for (int u = x - radius; u <= x + radius; ++u)
            if (u >= 0 && u < n && v >= 0 && v < n) sum += in[v * n + u];
    out[y * n + x] = sum / ((2 * radius + 1) * (2 * radius + 1));
}

__global__ void tiled(int n, const float *in, float *out)
{
    __shared__ float tile[22][22];
    for (int i = threadIdx.y * 16 + threadIdx.x; i < 22 * 22; i += 256) {
        const int u = blockIdx.x * 16 + i % 22 - 3, v = blockIdx.y * 16 + i / 22 - 3;
        tile[i / 22][i % 22] = u >= 0 && u < n && v >= 0 && v < n ? in[v * n + u] : 0;
    }
    __syncthreads();
    float sum = 0;
    for (int v = 0; v < 7; ++v)
        for (int u = 0; u < 7; ++u) sum += tile[threadIdx.y + v][threadIdx.x + u];
    out[(blockIdx.y * 16 + threadIdx.y) * n + blockIdx.x * 16 + threadIdx.x] = sum / 49;
}

__global__ void fivePoint(int n, const float *in, float *out)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, i = y * n + x;
    if (x > 0 && y > 0 && x < n - 1 && y < n - 1) out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
}
