#include "twins.cuh"

__global__ void sumInLoop(int *data) // <<<1, 32>>>
{
    float sum CURE(= 0);
    for (int k = 0; k < 4; ++k)
        sum += data[k + 100]; // finds uninitialized: read sum before anything had written it, and the value goes into a result at line 8. 31 more
    data[T] = sum;
}

__global__ void sumOnce(int *data) // <<<1, 1>>>
{
    float sum CURE(= 0);
    sum += data[1]; // finds uninitialized: read sum before anything had written it
    data[0] = sum;
}

__global__ void onLineThatNeverRuns(int *data) // <<<1, 1>>>
{
    int sum;
    if (data[1] < 0)
        data[0] = sum + data[1];
}

__global__ void setInOneArm(int *data) // <<<1, 32>>>
{
    int sign CURE(= 1);
    if (data[T] > 3) sign = -1;
    data[T] = sign; // finds uninitialized: Thread 0 of block 0 read sign
}

__global__ void usedOnlyWhereSet(int *data) // <<<1, 32>>>
{
    int value;
    const bool has = data[T] > 3;
    if (has) value = data[T];
    const int twice = value * 2;
    if (has) data[T] = twice;
}

__global__ void decidesBranch(int *data) // <<<1, 1>>>
{
    int best CURE(= 0);
    for (int k = 0; k < 4; ++k)
        if (data[k] > best) data[8 + k] = 1; // finds uninitialized: decides a branch
}

__device__ int twice(int value)
{
    return 2 * value;
}

__global__ void throughCall(int *data) // <<<1, 1>>>
{
    int counts[4] CURE(= {});
    counts[0] = 1;
    const int count = counts[data[2]]; // finds uninitialized: read counts[2] before anything had written it, and the value goes into an address
    data[twice(count) & 7] = 1;
}

__global__ void sharedTail(int *data) // <<<2, 64>>>
{
    __shared__ int tile[64];
    if (I < 100) tile[T] = data[I];
    CURE(else tile[T] = 0;)
    __syncthreads();
    if (T < 32) data[512 + I] = tile[T] + tile[T + 32]; // finds uninitialized: Thread 4 of block 1 read tile[36]
}

__global__ void copiedButNotUsed(int *data) // <<<1, 64>>>
{
    __shared__ int first[64], second[64];
    if (T < 40) first[T] = data[T];
    __syncthreads();
    second[T] = first[T] + 1;
    __syncthreads();
    if (T < 40) data[T] = second[39 - T];
}

__global__ void binsNotCleared(int *data) // <<<1, 32>>>
{
    __shared__ int bins[8];
    CURE(if (T < 8) bins[T] = 0;)
    __syncthreads();
    atomicAdd(&bins[data[T] % 8], 1); // finds uninitialized: read bins[0]
    __syncthreads();
    if (T < 8) data[T] = bins[T];
}

__global__ void fromHeap(int *data) // <<<1, 2>>>
{
    int *cells = static_cast<int *>(malloc(2 * sizeof(int)));
    cells[0] = 1;
    CURE(cells[1] = 2;)
    data[T] = cells[data[T]]; // finds uninitialized: Thread 1 of block 0 read element 1 of a heap allocation
    free(cells);
}

__global__ void printed(int *data) // <<<1, 1>>>
{
    int values[2] CURE(= {});
    values[0] = 1;
    printf("%d %f\n", values[data[1]], 1.5); // finds uninitialized: is printed
}

struct Packed
{
    char tag;
    int value;
    unsigned low : 3, high : 5;
};

__device__ Packed retagged(Packed packed)
{
    packed.tag += 1;
    return packed;
}

__global__ void paddingAndBitFields(int *data) // <<<1, 32>>>
{
    __shared__ Packed all[32];
    Packed own;
    own.tag = T;
    own.low = 2; // finds uninitialized: read own before anything had written it, and the value decides a branch
    CURE(own.high = 9;)
    own.value = data[T];
    all[T] = retagged(own);
    __syncthreads();
    const Packed other = all[31 - T];
    if (other.tag > 3 && other.low == 2) data[T] = other.value;
    if (other.high == 9) data[T + 32] = 1;
}

__global__ void throughShuffle(int *data) // <<<1, 32>>>
{
    int value;
    if (T == 0) value = 5;
    data[T] = __shfl_sync(ALL, value, 0 DEFECT(+1)); // finds uninitialized: Thread 1 of block 0 read value
}

__global__ void decidesSelection(int *data) // <<<1, 1>>>
{
    int limit;
    if (data[1] == 0 CURE(+1)) limit = 1;
    int chosen = 5;
    if (limit > 7) chosen = max(data[2], 6); // finds uninitialized: read limit before anything had written it, and the value goes into a result
    data[0] = chosen;
}

__global__ void selectionInIdleLanes(int *data) // <<<1, 32>>>
{
    float best;
    if (T < 16 DEFECT(-1)) best = data[T];
    for (int step = 8; step > 0; step /= 2) {
        const float other = __shfl_down_sync(ALL, best, step); // finds uninitialized: read best
        best = other > best ? other : best;
    }
    if (T == 0) data[0] = best;
}

__global__ void timesZero(int *data) // <<<1, 1>>>
{
    __shared__ int tile[2];
    tile[0] = 1;
    data[5] = tile[data[1]] * data[0] + 1;
    data[6] = DEFECT((float))tile[data[1]] * data[0]; // finds uninitialized: read tile[1]
}

__global__ void throughReduction(int *data) // <<<1, 32>>>
{
    int value;
    if (T < 31 CURE(+1)) value = data[T];
    const int sum = __reduce_add_sync(ALL, value); // finds uninitialized: Thread 31 of block 0 read value
    if (T == 0) data[0] = sum;
}

__global__ void idleBitsOfBallot(int *data) // <<<1, 32>>>
{
    int value;
    if (T < 16) value = data[T];
    const unsigned votes = __ballot_sync(ALL, value > 3); // finds uninitialized: Thread 16 of block 0 read value
    if (T == 0 && (votes & (DEFECT(0x10000 |) 0xffff)) == 1) data[0] = 1;
}
