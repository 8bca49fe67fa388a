// The kernels of `warpglass devices --calibrate`. Each keeps one part of a GPU busy for `steps` steps, so that the
// time of a step follows from two runs of different lengths. All memory holds zeros, which the compiler cannot know.

__global__ void nothing() {}

enum Operation { Float, Logic, FloatAndLogic, Product, Double, Special, Shuffle, Tensor, Barrier };

struct Values
{
    float real[4];
    unsigned whole;
    double wide;
};

template <Operation operation>
__device__ void step(Values &v, unsigned zero)
{
    if constexpr (operation == Float) {
        v.real[0] = fmaf(v.real[0], v.real[0], 0.25f);
    } else if constexpr (operation == Logic) {
        v.whole = __funnelshift_l(v.whole, v.whole, zero);
    } else if constexpr (operation == FloatAndLogic) {
        step<Float>(v, zero);
        step<Logic>(v, zero);
    } else if constexpr (operation == Product) {
        v.whole = v.whole * v.whole + zero;
    } else if constexpr (operation == Double) {
        v.wide = fma(v.wide, v.wide, 0.25);
    } else if constexpr (operation == Special) {
        asm("lg2.approx.ftz.f32 %0, %0;" : "+f"(v.real[0]));
    } else if constexpr (operation == Shuffle) {
        v.whole = __shfl_xor_sync(~0u, v.whole, 1);
    } else if constexpr (operation == Tensor) {
#if __CUDA_ARCH__ >= 750
        asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %4}, {%4}, {%0, %1, %2, %3};"
            : "+f"(v.real[0]), "+f"(v.real[1]), "+f"(v.real[2]), "+f"(v.real[3])
            : "r"(zero));
#else
        for (int product = 0; product < 32; ++product) { // As many operations, for a GPU without that instruction.
            step<Float>(v, zero);
        }
#endif
    } else {
        __syncthreads();
    }
}

// Each instruction of a chain needs the one before. One chain in one warp gives the latency, and several in a full
// GPU give the rate.
template <Operation operation, int chains>
__global__ void compute(int steps, unsigned *memory)
{
    const unsigned zero = memory[0];
    Values values[chains];
    for (int chain = 0; chain < chains; ++chain) {
        const unsigned seed = memory[threadIdx.x + chain];
        values[chain] = {{float(seed)}, seed, double(seed)};
    }
#pragma unroll 1
    for (int done = 0; done < steps; done += 128) {
#pragma unroll
        for (int turn = 0; turn < 128; ++turn) {
            step<operation>(values[turn % chains], zero);
        }
    }
    for (const Values &v : values) {
        if (v.real[0] + v.real[1] + v.real[2] + v.real[3] + v.whole + v.wide == 12345) {
            memory[0] = 1;
        }
    }
}

// A step is an addition, a comparison and a branch.
__global__ void loop(int steps, unsigned *memory)
{
    int done = memory[threadIdx.x];
#pragma unroll 1
    do {
        asm volatile("add.s32 %0, %0, 1;" : "+r"(done));
    } while (done < steps);
    memory[threadIdx.x] = done - steps;
}

enum Access { Load, LoadPastL1, Store, AddInteger, AddFloat, SharedLoad, SharedAddFloat };

template <Access access>
__device__ unsigned touch(unsigned *memory, unsigned *shared, unsigned index)
{
    if constexpr (access == Load) {
        return __ldca(&memory[index]);
    } else if constexpr (access == LoadPastL1) {
        return __ldcg(&memory[index]);
    } else if constexpr (access == Store) {
        memory[index] = 0;
    } else if constexpr (access == AddInteger) {
        atomicAdd(&memory[index], index);
    } else if constexpr (access == AddFloat) {
        atomicAdd(reinterpret_cast<float *>(&memory[index]), 1.0f);
    } else if constexpr (access == SharedLoad) {
        return shared[index];
    } else {
        atomicAdd(reinterpret_cast<float *>(&shared[index]), 1.0f);
    }
    return 0;
}

// The lanes of a warp are `laneStride` words apart. Each access of any warp begins `stride` words after the one before,
// within the first `words`, which is a power of two. With `isChase`, each waits for the value of the one before.
template <Access access, bool isChase>
__global__ void walk(int steps, unsigned laneStride, unsigned stride, unsigned words, unsigned *memory)
{
    constexpr int unrolled = 16;
    constexpr unsigned sharedWords = 2048;
    __shared__ unsigned shared[sharedWords];
    if constexpr (access >= SharedLoad) {
        for (unsigned index = threadIdx.x; index < sharedWords; index += blockDim.x) {
            shared[index] = memory[index];
        }
        __syncthreads();
    }
    const unsigned warps = gridDim.x * blockDim.x / 32;
    unsigned index = (blockIdx.x * blockDim.x + threadIdx.x) / 32 * stride + threadIdx.x % 32 * laneStride;
    unsigned sum = 0;
#pragma unroll 1
    for (int done = 0; done < steps; done += unrolled) {
#pragma unroll
        for (int turn = 0; turn < unrolled; ++turn) {
            const unsigned value = touch<access>(memory, shared, index & (words - 1));
            sum += value;
            index += warps * stride + (isChase ? value : 0);
        }
    }
    if (sum != 0) {
        memory[0] = sum;
    }
}

// Reads the first half of the memory once, and writes the second.
__global__ void copy(uint4 *memory)
{
    const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
    memory[gridDim.x * blockDim.x + index] = memory[index];
}
