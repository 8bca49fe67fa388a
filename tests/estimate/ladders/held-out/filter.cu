//: fromGlobal --grid 8192 --block 256 --arg taps=33 --arg w=zeros(64) --arg in=zeros(2^21+64) --arg out=zeros(2^21)
//: fromConstant --grid 8192 --block 256 --arg in=zeros(2^21+64) --arg out=zeros(2^21)
//: fromShared --grid 8192 --block 256 --arg in=zeros(2^21+64) --arg out=zeros(2^21)
//: fromGlobal --grid 8192 --block 256 --arg taps=3 --arg w=zeros(64) --arg in=zeros(2^21+64) --arg out=zeros(2^21)
__constant__ float weights[33];

__global__ void fromGlobal(int taps, const float *w, const float *in, float *out)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = 0;
    for (int k = 0; k < taps; ++k) out[i] += w[k] * in[i + k];
}

__global__ void fromConstant(const float *in, float *out)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int k = 0; k < 33; ++k) sum += weights[k] * in[i + k];
    out[i] = sum;
}

__global__ void fromShared(const float *in, float *out)
{
    __shared__ float tile[288];
    const int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    tile[t] = in[i];
    if (t < 32) tile[256 + t] = in[i + 256];
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < 33; ++k) sum += weights[k] * tile[t + k];
    out[i] = sum;
}
