//: structs --grid 8192 --block 256 --arg p=zeros(2^21*8)
//: arrays --grid 8192 --block 256 --arg n=2^21 --arg p=zeros(2^21*8)
//: pairs --grid 32 --block 128 --arg n=4096 --arg p=random(4096*4) --arg pull=zeros(4096)
//: sharedPairs --grid 32 --block 128 --arg n=4096 --arg p=random(4096*4) --arg pull=zeros(4096)
//: sharedPairs --grid 528 --block 128 --arg n=1024 --arg p=random(2^19) --arg pull=zeros(2^17)
__global__ void structs(float *p)
{
    float *own = p + 8 * (blockIdx.x * blockDim.x + threadIdx.x);
    for (int axis = 0; axis < 3; ++axis) own[axis] += 0.01f * own[3 + axis];
}

__global__ void arrays(int n, float *p)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    for (int axis = 0; axis < 3; ++axis) p[axis * n + i] += 0.01f * p[(3 + axis) * n + i];
}

__device__ float pullOf(const float *a, const float *b)
{
    const float x = b[0] - a[0], y = b[1] - a[1], z = b[2] - a[2], inverse = rsqrtf(x * x + y * y + z * z + 0.01f);
    return b[3] * x * inverse * inverse * inverse;
}

__global__ void pairs(int n, const float *p, float *pull)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int j = 0; j < n; ++j) sum += pullOf(p + 4 * i, p + 4 * j);
    pull[i] = sum;
}

__global__ void sharedPairs(int n, const float *p, float *pull)
{
    __shared__ float tile[512];
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const float own[] = {p[4 * i], p[4 * i + 1], p[4 * i + 2]};
    float sum = 0;
    for (int start = 0; start < n; start += 128) {
        for (int k = threadIdx.x; k < 512; k += 128) tile[k] = p[4 * start + k];
        __syncthreads();
        for (int j = 0; j < 128; ++j) sum += pullOf(own, tile + 4 * j);
        __syncthreads();
    }
    pull[i] = sum;
}
