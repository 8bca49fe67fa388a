//: assign --grid 1024 --block 256 --arg dims=16 --arg points=random(2^22) --arg centres=random(256) --arg out=zeros(2^18)
//: largest --grid 16384 --block 256 --arg x=random(2^22,max=10^6) --arg out=zeros(1)
//: compact --grid 16384 --block 256 --arg x=random(2^22) --arg count=zeros(1) --arg out=zeros(2^22)
//: dot --grid 264 --block 512 --arg n=2^23 --arg x=zeros(2^23) --arg y=zeros(2^23) --arg out=zeros(1)
//: dot --grid 8 --block 512 --arg n=2^21 --arg x=zeros(2^23) --arg y=zeros(2^23) --arg out=zeros(1)
//: fill --grid 65536 --block 256 --arg x=zeros(2^24)
__global__ void assign(int dims, const float *points, const float *centres, int *out)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    float least = 1e30f;
    for (int c = 0; c < 16; ++c) {
        float sum = 0;
        for (int d = 0; d < dims; ++d) {
            const float gap = points[i * dims + d] - centres[c * dims + d];
            sum += gap * gap;
        }
        if (sum < least) least = sum, out[i] = c;
    }
}

__global__ void largest(const int *x, int *out) { atomicMax(out, x[blockIdx.x * blockDim.x + threadIdx.x]); }

__global__ void compact(const float *x, int *count, float *out)
{
    const float own = x[blockIdx.x * blockDim.x + threadIdx.x];
    if (own > 0.75f) out[atomicAdd(count, 1)] = own;
}

__global__ void dot(int n, const double *x, const double *y, double *out)
{
    __shared__ double sums[512];
    double sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) sum += x[i] * y[i];
    sums[threadIdx.x] = sum;
    for (int gap = 256; gap > 0; gap /= 2) {
        __syncthreads();
        if (threadIdx.x < gap) sums[threadIdx.x] += sums[threadIdx.x + gap];
    }
    if (threadIdx.x == 0) atomicAdd(out, sums[0]);
}

__global__ void fill(float *x) { x[blockIdx.x * blockDim.x + threadIdx.x] = 1; }
