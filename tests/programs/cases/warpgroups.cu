// `wgmma` with every layout of its matrices in shared memory, over seeded numbers.
#include "seeded.h"

constexpr int tileBytes = 32768;

#define SUMS "{%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11}"
#define SHORT_SUMS "{%0, %1, %2, %3, %4, %5}"
#define FACTOR "{%14, %15, %16, %17}"
#define PRODUCT(name, text)                                                                                              \
    __global__ void name(const int4 *image, unsigned long long a, unsigned long long b, int adds, unsigned *words)       \
    {                                                                                                                    \
        __shared__ alignas(1024) int4 tile[tileBytes / 16];                                                              \
        for (int i = threadIdx.x; i < tileBytes / 16; i += blockDim.x) tile[i] = image[i];                               \
        asm volatile("fence.proxy.async;" ::: "memory");                                                                 \
        __syncthreads();                                                                                                 \
        const unsigned long long start = (__cvta_generic_to_shared(tile) & 0x3ffff) >> 4;                                \
        unsigned *w = words + threadIdx.x * 16;                                                                          \
        const unsigned kept = threadIdx.x % 3 == 0 ? 0x4e4ee4e4 : threadIdx.x % 5 == 0 ? 0xee44e44e : 0x44eee444;        \
        asm volatile("{.reg .pred p; setp.ne.b32 p, %18, 0; wgmma.fence.sync.aligned; wgmma.mma_async" text              \
                     "; wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;}"                              \
                     : "+r"(w[0]), "+r"(w[1]), "+r"(w[2]), "+r"(w[3]), "+r"(w[4]), "+r"(w[5]), "+r"(w[6]), "+r"(w[7]),   \
                       "+r"(w[8]), "+r"(w[9]), "+r"(w[10]), "+r"(w[11])                                                  \
                     : "l"(a + start), "l"(b + start), "r"(w[12]), "r"(w[13]), "r"(w[14]), "r"(w[15]), "r"(adds), "r"(kept) \
                     : "memory");                                                                                        \
    }

PRODUCT(halves, ".sync.aligned.m64n24k16.f32.f16.f16 " SUMS ", %12, %13, p, 1, 1, 0, 0")
PRODUCT(transposedA, ".sync.aligned.m64n24k16.f32.bf16.bf16 " SUMS ", %12, %13, p, -1, 1, 1, 0")
PRODUCT(transposedB, ".sync.aligned.m64n24k16.f16.f16.f16 " SHORT_SUMS ", %12, %13, p, 1, -1, 0, 1")
PRODUCT(wideTransposedB, ".sync.aligned.m64n48k16.f16.f16.f16 " SUMS ", " FACTOR ", %13, p, -1, -1, 1")
PRODUCT(singles, ".sync.aligned.m64n24k8.f32.tf32.tf32 " SUMS ", %12, %13, p, 1, 1")
PRODUCT(eighths, ".sync.aligned.m64n24k32.f32.e4m3.e5m2 " SUMS ", %12, %13, p, 1, -1")
PRODUCT(eighthsToHalves, ".sync.aligned.m64n24k32.f16.e4m3.e4m3 " SHORT_SUMS ", " FACTOR ", %13, p, 1, 1")
PRODUCT(integers, ".sync.aligned.m64n24k32.satfinite.s32.s8.u8 " SUMS ", %12, %13, p")
PRODUCT(bits, ".sync.aligned.m64n24k256.s32.b1.b1.and.popc " SUMS ", %12, %13, p")
PRODUCT(sparseHalves, ".sp.sync.aligned.m64n24k32.f32.f16.f16 " SUMS ", %12, %13, %19, 1, p, 1, 1, 0, 0")
PRODUCT(sparseTransposed, ".sp.sync.aligned.m64n24k32.f32.bf16.bf16 " SUMS ", %12, %13, %19, 0, p, 1, 1, 1, 1")
PRODUCT(sparseSingles, ".sp.sync.aligned.m64n24k16.f32.tf32.tf32 " SUMS ", " FACTOR ", %13, %19, 0, p, 1, 1")
PRODUCT(sparseEighths, ".sp.sync.aligned.m64n24k64.f32.e4m3.e4m3 " SUMS ", %12, %13, %19, 0, p, 1, 1")
PRODUCT(sparseIntegers, ".sp.sync.aligned.m64n24k64.s32.u8.s8 " SUMS ", " FACTOR ", %13, %19, 0, p")

unsigned long long randomDescriptor(unsigned long long swizzle, bool hasBaseOffset)
{
    const unsigned long long pattern = swizzle == 0 ? 8 : 128 >> swizzle; // All in units of 16 bytes.
    const unsigned long long leading = pattern * (1 + below(3)), stride = pattern * (1 + below(3));
    const unsigned long long start = 64 * below(4) + (swizzle == 1 ? 2 * below(3) : 0) + (hasBaseOffset ? 8 * below(8) : 0);
    return start | leading << 16 | stride << 32 | (hasBaseOffset ? 1ULL * below(8) : 0) << 49 | swizzle << 62;
}

#define TRY(kernel) tryAll(#kernel, kernel)

void tryAll(const char *name, decltype(halves) kernel)
{
    printf("%s:", name);
    for (int round = 0; round < 8; ++round) {
        int4 *image = randomOnDevice<int4>(tileBytes, 0xbfbfbfbf);
        unsigned *words = randomOnDevice<unsigned>(256 * 64, 0xbfbfbfbf);
        const unsigned long long a = randomDescriptor(round % 4, round >= 4);
        const unsigned long long b = randomDescriptor(round % 4, round >= 4);
        kernel<<<1, 256>>>(image, a, b, round % 3, words);
        printf(" %08x", digestOf(words, 256 * 64));
        cudaFree(image);
        cudaFree(words);
    }
    printf("\n");
}

int main()
{
    TRY(halves); TRY(transposedA); TRY(transposedB); TRY(wideTransposedB); TRY(singles); TRY(eighths); TRY(eighthsToHalves);
    TRY(integers); TRY(bits); TRY(sparseHalves); TRY(sparseTransposed); TRY(sparseSingles); TRY(sparseEighths); TRY(sparseIntegers);
}
