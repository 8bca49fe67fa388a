constexpr int SIZE = 128; // Threads in a block.
constexpr int KINDS = 64; // Values are 0 to 63.

// How often does the commonest value of each column
// occur? A thread has a column of up to 255 values.
__global__ void commonest(int width, int height,
                          const int *in, int *out)
{
    __shared__ unsigned char counts[KINDS][SIZE];
    int t = threadIdx.x;
    int x = blockIdx.x * SIZE + t;
    if (x >= width) {
        return;
    }
    for (int kind = 0; kind < KINDS; ++kind) {
        counts[kind][t] = 0;
    }
    int most = 0;
    for (int y = 0; y < height; ++y) {
        int kind = in[y * width + x];
        counts[kind][t] += 1;
        most = max(most, counts[kind][t]);
    }
    out[x] = most;
}
