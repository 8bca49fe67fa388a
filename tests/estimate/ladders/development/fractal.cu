//: escape<float> --grid 64,64 --block 16,16 --arg n=1024 --arg limit=512 --arg out=zeros(2^20)
//: escape<double> --grid 32,32 --block 16,16 --arg n=512 --arg limit=512 --arg out=zeros(2^20)
//: escape<float> --grid 8,8 --block 16,16 --arg n=128 --arg limit=4096 --arg out=zeros(2^20)
template <class Real>
__global__ void escape(int n, int limit, int *out)
{
    const int u = blockIdx.x * blockDim.x + threadIdx.x, v = blockIdx.y * blockDim.y + threadIdx.y;
    const Real a = Real(3) * u / n - 2, b = Real(3) * v / n - Real(1.5);
    Real x = 0, y = 0;
    int step = 0;
    while (step < limit && x * x + y * y < 4) {
        const Real next = x * x - y * y + a;
        y = 2 * x * y + b;
        x = next;
        ++step;
    }
    out[v * n + u] = step;
}
