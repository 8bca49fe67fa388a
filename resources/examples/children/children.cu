__global__ void fillRow(int length, int *row)
{
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    if (column < length) {
        row[column] = length - column;
    }
}

__global__ void sumRows(const int *starts, const int *table, int *sums)
{
    int sum = 0;
    for (int index = starts[threadIdx.x]; index < starts[threadIdx.x + 1]; ++index) {
        sum += table[index];
    }
    sums[threadIdx.x] = sum;
}

// Rows differ in length, so each gets a grid of its own. A parent cannot wait for its children. What needs
// their results goes into the tail stream, which starts when they have all ended. Send sumRows to
// cudaStreamFireAndForget instead, and the checks find a race.
__global__ void parent(const int *starts, int *table, int *sums)
{
    int length = starts[threadIdx.x + 1] - starts[threadIdx.x];
    fillRow<<<(length + 31) / 32, 32, 0, cudaStreamFireAndForget>>>(length, table + starts[threadIdx.x]);
    if (threadIdx.x == 0) {
        sumRows<<<1, blockDim.x, 0, cudaStreamTailLaunch>>>(starts, table, sums);
    }
}
