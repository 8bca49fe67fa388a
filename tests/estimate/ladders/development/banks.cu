//: walk --grid 1056 --block 256 --arg stride=1 --arg steps=256 --arg out=zeros(2^19)
//: walk --grid 1056 --block 256 --arg stride=4 --arg steps=256 --arg out=zeros(2^19)
//: walk --grid 8 --block 64 --arg stride=32 --arg steps=2048 --arg out=zeros(2^19)
//: tally --grid 1056 --block 256 --arg steps=128 --arg out=zeros(2^19)
//: hash --grid 1056 --block 256 --arg steps=256 --arg out=zeros(2^19)
__global__ void walk(int stride, int steps, float *out)
{
    __shared__ float table[2048];
    for (int i = threadIdx.x; i < 2048; i += blockDim.x) table[i] = i;
    __syncthreads();
    float sum = 0;
    for (int s = 0; s < steps; ++s) sum += table[(threadIdx.x * stride + s) % 2048];
    out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

// An array that is indexed at run time lies in local memory.
__global__ void tally(int steps, int *out)
{
    int counts[16] = {};
    unsigned state = blockIdx.x * blockDim.x + threadIdx.x;
    for (int s = 0; s < steps; ++s) {
        state = state * 1664525 + 1013904223;
        ++counts[state >> 28];
    }
    out[blockIdx.x * blockDim.x + threadIdx.x] = counts[state % 16];
}

__global__ void hash(int steps, unsigned *out)
{
    unsigned long long state = blockIdx.x * blockDim.x + threadIdx.x;
    for (int s = 0; s < steps; ++s) state = (state ^ state >> 29) * 0xbf58476d1ce4e5b9ULL + s;
    out[blockIdx.x * blockDim.x + threadIdx.x] = state;
}
