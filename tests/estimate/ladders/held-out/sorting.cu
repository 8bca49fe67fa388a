//: bitonic --grid 1024 --block 512 --arg x=random(2^19)
//: oddEven --grid 1024 --block 64 --arg x=random(2^19)
//: ranked --grid 2048 --block 256 --arg x=random(2^19) --arg y=zeros(2^19)
//: search --grid 4096 --block 256 --arg n=2^20 --arg sorted=iota(2^20) --arg keys=random(2^20,max=2^20-1)
__global__ void bitonic(float *x)
{
    __shared__ float keys[512];
    const int t = threadIdx.x;
    keys[t] = x[blockIdx.x * 512 + t];
    for (int run = 2; run <= 512; run *= 2)
        for (int gap = run / 2; gap > 0; gap /= 2) {
            __syncthreads();
            if (const int other = t ^ gap; other > t && (keys[t] > keys[other]) == ((t & run) == 0)) {
                const float own = keys[t];
                keys[t] = keys[other];
                keys[other] = own;
            }
        }
    __syncthreads();
    x[blockIdx.x * 512 + t] = keys[t];
}

__global__ void oddEven(float *x)
{
    float *keys = x + blockIdx.x * 128;
    for (int round = 0; round < 128; ++round) {
        if (const int i = 2 * threadIdx.x + round % 2; i < 127 && keys[i] > keys[i + 1]) {
            const float own = keys[i];
            keys[i] = keys[i + 1];
            keys[i + 1] = own;
        }
        __syncthreads();
    }
}

__global__ void ranked(const float *x, float *y)
{
    const int first = blockIdx.x * blockDim.x;
    const float own = x[first + threadIdx.x];
    int rank = 0;
    for (int k = 0; k < blockDim.x; ++k) rank += x[first + k] < own || (x[first + k] == own && k < threadIdx.x);
    y[first + rank] = own;
}

__global__ void search(int n, const int *sorted, int *keys)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x, key = keys[i];
    int low = 0, high = n;
    while (low < high) {
        const int middle = (low + high) / 2;
        if (sorted[middle] < key) low = middle + 1;
        else high = middle;
    }
    keys[i] = low;
}
