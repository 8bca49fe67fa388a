#include "twins.cuh"

__global__ void readAfterWrite(int *data) // <<<1, 64>>>
{
    __shared__ int tile[64];
    tile[T] = T;
    CURE(__syncthreads();)
    if (T >= 32) data[T] = tile[T - 32]; // finds race: read tile[0], which thread 0 of block 0 wrote at line 6
}

__global__ void writeAfterRead(int *data) // <<<1, 64>>>
{
    __shared__ int tile[64];
    int sum = 0;
    for (int round = 0; round < 2; ++round) {
        tile[T] = data[round * 64 + T]; // finds race: Is a `__syncthreads()` missing
        __syncthreads();
        sum += tile[63 - T];
        CURE(__syncthreads();)
    }
    data[128 + T] = sum;
}

__global__ void insideWarp(int *data) // <<<1, 32>>>
{
    __shared__ int tile[32];
    tile[T] = data[T];
    CURE(__syncwarp();)
    data[T] = tile[T ^ 1]; // finds race: `__syncwarp()`
}

__global__ void halfWarpsApart(int *data) // <<<1, 32>>>
{
    __shared__ int tile[32];
    tile[T] = data[T];
    __syncwarp(T < 16 ? 0xffff : 0xffff0000);
    data[T] = tile[T ^ (DEFECT(16 +) 1)]; // finds race: read tile[17]
}

__global__ void warpsApart(int *data) // <<<1, 64>>>
{
    __shared__ int tile[64];
    tile[T] = data[T];
    __syncwarp();
    if (T >= 32) data[T] = tile[T ^ (DEFECT(32 +) 1)]; // finds race: `__syncthreads()`
}

__global__ void orderThroughThirdLane(int *data) // <<<1, 32>>>
{
    if (T == 0) data[100] = 5;
    if (T < 2) __syncwarp(0b011);
    if (T == 1 || T == 2) { CURE(__syncwarp(0b110);) }
    if (T == 2) data[101] = data[100]; // finds race: read data[100]
}

__global__ void oneSharedScalar(int *data) // <<<1, 64>>>
{
    CURE(int) DEFECT(__shared__ int) scratch;
    scratch = data[T]; // finds race: scratch
    data[T] = scratch + 1; // finds race: scratch
}

__global__ void lostUpdate(int *data) // <<<2, 32>>>
{
    DEFECT(data[0] += 1;) CURE(atomicAdd(data, 1);) // finds race: Should this be an atomic
}

__global__ void betweenBlocks(int *data) // <<<2, 32>>>
{
    const int value = data[(I + 32) % 64];
    __syncthreads();
    data[I CURE(+64)] = value; // finds race: Blocks run in any order
}

__global__ void manyReadersThenOneWriter(int *data) // <<<3, 64>>>
{
    const int scale = data[1000];
    __syncthreads();
    if (I == 191) data[1000 CURE(+1)] = 7; // finds race: Blocks run in any order
    data[I] = scale;
}

__global__ void lastWarpOverwrites(int *data) // <<<1, 96>>>
{
    const int scale = data[1000];
    DEFECT(__syncwarp();) CURE(__syncthreads();)
    if (T == 95) data[1000] = 7; // finds race: wrote data[1000]
    data[T] = scale;
}

__global__ void atomicAgainstPlain(int *data) // <<<1, 64>>>
{
    __shared__ int total;
    if (T == 0) total = 0;
    __syncthreads();
    atomicAdd(&total, 1);
    CURE(__syncthreads();)
    if (T == 63) data[0] = total; // finds race: read total, which thread 0 of block 0 atomically updated
}

__global__ void atomicOutOfScope(int *data) // <<<2, 1>>>
{
    DEFECT(atomicAdd_block) CURE(atomicAdd)(data, 1); // finds race: not atomic between blocks
}

__global__ void neighbouringBytes(int *data) // <<<1, 64>>>
{
    if (T == 0) data[0] = 0;
    __syncthreads();
    reinterpret_cast<char *>(data)[T DEFECT(/ 2)] = T; // finds race: Either value may stay
}

__global__ void byteInsideWord(int *data) // <<<1, 2>>>
{
    if (T == 0) data[0] = -1;
    if (T == 1) data[9] = reinterpret_cast<char *>(data)[3 CURE(+1)]; // finds race: read data[0]
}

__global__ void wordInsideVector(int *data) // <<<1, 2>>>
{
    if (T == 0) data[3 CURE(+1)] = -1;
    if (T == 1) reinterpret_cast<int4 *>(data)[2] = *reinterpret_cast<int4 *>(data); // finds race: read data[3]
}

__global__ void sameValue(int *data) // <<<2, 64>>>
{
    CURE(if (I == 0)) data[0] = 1; // notes race: wrote the same value to data[0]
}

__global__ void volatileTail(int *data) // <<<1, 32>>>
{
    __shared__ volatile int tile[32];
    tile[T] = data[T];
    __syncthreads();
    if (T < 16) tile[T] += tile[T + 16];
    CURE(__syncwarp();)
    if (T < 8) data[T] = tile[T + 8]; // finds race: `volatile` does not make them
}

__global__ void barrierForTwoWarps(int *data) // <<<1, 96>>>
{
    if (T < 32) data[T] = -1;
    if (T < 64) asm volatile("bar.sync 1, 64;" ::: "memory");
    if (T / 32 == 1 DEFECT(+1)) data[T + 512] = data[T % 32]; // finds race: read data[0]
}

__global__ void inHeap(int *data) // <<<1, 2>>>
{
    __shared__ int *cells;
    if (T == 0) cells = new int[2]();
    __syncthreads();
    cells[T DEFECT(/ 2)] = T + 1; // finds race: element 0 of a heap allocation
    __syncthreads();
    data[T] = cells[0];
}

// More accesses than a ledger holds before it tidies up.
__global__ void afterLongHistory(int *data) // <<<1, 64>>>
{
    if (T == 0) data[1000] = -1;
    for (int round = 0; round < 20000; ++round) {
        static_cast<volatile int *>(data)[T] += 1;
        __syncwarp();
    }
    CURE(__syncthreads();)
    if (T == 63) data[1001] = data[1000]; // finds race: read data[1000], which thread 0 of block 0 wrote
}

__global__ void inArrayOfStructs(int *data) // <<<1, 2>>>
{
    __shared__ struct { int x, y, z; } points[2][3], spare;
    points[T][2].z = T;
    CURE(__syncthreads();)
    if (T == 0) data[0] = points[1][2].z; // finds race: points[1][2]
}

__global__ void shuffleBetween(int *data) // <<<1, 32>>>
{
    __shared__ int tile[32];
    tile[T] = data[T];
    const int next = __shfl_down_sync(ALL, data[T], 1);
    CURE(__syncwarp();)
    data[T] = tile[T ^ 1] + next; // finds race: shuffles and votes do not order memory
}

__global__ void votesBetween(int *data) // <<<1, 32>>>
{
    __shared__ int tile[32];
    tile[T] = data[T];
    const int agreed = __any_sync(ALL, T > 3) + __match_any_sync(ALL, T / 2) + __reduce_add_sync(ALL, T);
    CURE(__syncwarp();)
    data[T] = tile[T ^ 1] + agreed; // finds race: `__syncwarp()`
}

__global__ void volatileAcrossWarps(int *data) // <<<1, 64>>>
{
    __shared__ volatile int tile[64];
    tile[T] = data[T];
    CURE(__syncthreads();)
    if (T >= 32) data[T] = tile[T - 32]; // finds race: Is a `__syncthreads()` missing
}

__global__ void volatileCounter(int *data) // <<<2, 1>>>
{
    DEFECT(*static_cast<volatile int *>(data) += 1;) CURE(atomicAdd(data, 1);) // finds race: Should this be an atomic
}

__global__ void volatileSignToStop(int *data) // <<<2, 64>>>
{
    volatile int *isFound = data;
    if (*isFound) return;
    if (data[1 + I] == 7) *isFound = 1;
}

__global__ void firstGuessOfSwapLoop(int *data) // <<<2, 32>>>
{
    int seen = *data;
    for (int guess = ~seen; guess != seen;) {
        guess = seen;
        seen = atomicCAS(data, guess, guess * 3 + 1);
    }
}

__global__ void readAndDropped(int *data) // <<<2, 64>>>
{
    __shared__ int part[64];
    part[T] = data[I];
    __syncthreads();
    for (int step = 32; step > 0; step /= 2) {
        const int larger = max(part[T], part[T ^ step]); // finds race: part
        if (T < step DEFECT(+1)) part[T] = larger;
        __syncthreads();
    }
    if (T < 1 DEFECT(+1)) data[512 + I] = part[T];
}

__global__ void droppedWithinWarp(int *data) // <<<1, 32>>>
{
    __shared__ int part[32];
    part[T] = data[T];
    __syncwarp();
    for (int step = 16; step > 0; step /= 2) {
        const int other = part[T ^ step];
        if (T < step) part[T] += other;
        __syncwarp();
    }
    if (T == 0) data[0] = part[0];
}

// The first reader and the last throw the value away, and the write comes after all of them.
__global__ void oneOfManyReadersKeepsIt(int *data) // <<<1, 128>>>
{
    const int value = data[1000]; // finds race: data[1000]
    if (T == 127) data[1000] = 5;
    data[T] = T == DEFECT(40) CURE(127) ? value : 0;
}

__device__ int runs = 3;

// The second run that follows the read must begin as the first did.
__global__ void keptInFirstRunOnly(int *data) // <<<1, 64>>>
{
    const int value = data[1000]; // finds race: data[1000]
    if (T == 63) data[1000] = 5;
    if (T == 0 && runs++ == 3 CURE(+1)) data[0] = value;
}
