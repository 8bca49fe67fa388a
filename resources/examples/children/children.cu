__global__ void fillRow(int length, int *row)
{
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    if (column < length) {
        row[column] = length - column;
    }
}

__global__ void sumRows(int width, const int *table, int *sums)
{
    int sum = 0;
    for (int column = 0; column < width; ++column) {
        sum += table[threadIdx.x * width + column];
    }
    sums[threadIdx.x] = sum;
}

// Rows differ in length, so each gets a grid of its own. A parent cannot wait for its children. What needs
// their results goes into the tail stream, which starts when they have all ended. Send sumRows to
// cudaStreamFireAndForget instead, and the checks find a race.
__global__ void parent(int width, const int *lengths, int *table, int *sums)
{
    int length = lengths[threadIdx.x];
    fillRow<<<(length + 31) / 32, 32, 0, cudaStreamFireAndForget>>>(length, table + threadIdx.x * width);
    if (threadIdx.x == 0) {
        sumRows<<<1, blockDim.x, 0, cudaStreamTailLaunch>>>(width, table, sums);
    }
}
