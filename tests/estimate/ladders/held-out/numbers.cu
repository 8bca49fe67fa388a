//: darts --grid 1024 --block 256 --arg throws=256 --arg hits=zeros(1)
//: darts --grid 4 --block 64 --arg throws=16384 --arg hits=zeros(1)
//: collatz --grid 2048 --block 256 --arg out=zeros(2^19)
//: primes --grid 1024 --block 256 --arg out=zeros(2^19)
//: option --grid 8192 --block 256 --arg x=random(2^21) --arg out=zeros(2^21)
//: integral --grid 1024 --block 256 --arg steps=64 --arg out=zeros(2^18)
__global__ void darts(int throws, int *hits)
{
    unsigned state = blockIdx.x * blockDim.x + threadIdx.x + 1;
    const auto next = [&] {
        state ^= state << 13;
        state ^= state >> 17;
        state ^= state << 5;
        return state * 0x1p-32f;
    };
    int own = 0;
    for (int k = 0; k < throws; ++k) {
        const float x = next(), y = next();
        own += x * x + y * y < 1;
    }
    atomicAdd(hits, own);
}

__global__ void collatz(int *out)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    int steps = 0;
    for (long long n = i + 1; n != 1; ++steps) n = n % 2 ? 3 * n + 1 : n / 2;
    out[i] = steps;
}

__global__ void primes(int *out)
{
    const int n = blockIdx.x * blockDim.x + threadIdx.x;
    int divisor = 2;
    while (divisor * divisor <= n && n % divisor != 0) ++divisor;
    out[n] = divisor * divisor > n;
}

__global__ void option(const float *x, float *out)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const float price = 50 + 100 * x[i], years = 0.5f + x[i], spread = 0.3f * sqrtf(years);
    const float d = (logf(price / 100) + 0.065f * years) / spread;
    out[i] = price * normcdff(d) - 100 * expf(-0.02f * years) * normcdff(d - spread);
}

__global__ void integral(int steps, double *out)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    double sum = 0;
    for (int k = 0; k < steps; ++k) {
        const double x = (double(i) * steps + k) * 0x1p-24;
        sum += 4 / (1 + x * x);
    }
    out[i] = sum;
}
