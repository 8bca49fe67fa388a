// The tensor memory accelerator: loads, stores and reductions through seeded tensor maps, and maps that are refused.
#include "seeded.h"

#include <cuda.h>
#include <cuda/ptx>

namespace ptx = cuda::ptx;

constexpr int tileBytes = 8192;
enum Action { Load, Store, Add, Least, Most, Xor, Increment };
struct Corner { int at[5]; };

template <int rank>
__global__ void move(const __grid_constant__ CUtensorMap map, Corner corner, Action action, int lead, unsigned bytes, int4 *image)
{
    __shared__ alignas(1024) int4 tile[tileBytes / 16];
    __shared__ uint64_t arrived;
    for (int i = threadIdx.x; i < tileBytes / 16; i += blockDim.x) tile[i] = image[i];
    if (threadIdx.x == 0) ptx::mbarrier_init(&arrived, 1);
    ptx::fence_proxy_async();
    __syncthreads();
    int at[rank];
    for (int axis = 0; axis < rank; ++axis) at[axis] = corner.at[axis];
    int4 *box = tile + lead / 16;
    if (threadIdx.x == 0) {
        if (action == Load) {
            ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cta, ptx::space_shared, &arrived, bytes);
            ptx::cp_async_bulk_tensor(ptx::space_cluster, ptx::space_global, box, &map, at, &arrived);
            for (int tries = 0; tries < 100000 && !ptx::mbarrier_try_wait_parity(&arrived, 0); ++tries) {}
        }
        if (action == Store) ptx::cp_async_bulk_tensor(ptx::space_global, ptx::space_shared, &map, at, box);
        if (action == Add) ptx::cp_reduce_async_bulk_tensor(ptx::space_global, ptx::space_shared, ptx::op_add, &map, at, box);
        if (action == Least) ptx::cp_reduce_async_bulk_tensor(ptx::space_global, ptx::space_shared, ptx::op_min, &map, at, box);
        if (action == Most) ptx::cp_reduce_async_bulk_tensor(ptx::space_global, ptx::space_shared, ptx::op_max, &map, at, box);
        if (action == Xor) ptx::cp_reduce_async_bulk_tensor(ptx::space_global, ptx::space_shared, ptx::op_xor_op, &map, at, box);
        if (action == Increment) ptx::cp_reduce_async_bulk_tensor(ptx::space_global, ptx::space_shared, ptx::op_inc, &map, at, box);
        ptx::cp_async_bulk_commit_group();
        ptx::cp_async_bulk_wait_group(ptx::n32_t<0>());
    }
    __syncthreads();
    for (int i = threadIdx.x; i < tileBytes / 16; i += blockDim.x) image[i] = tile[i];
}

struct Tensor
{
    int type = CU_TENSOR_MAP_DATA_TYPE_FLOAT32;
    unsigned rank = 2;
    unsigned char *data = nullptr;
    cuuint64_t sizes[5] = {64, 64, 1, 1, 1};
    cuuint64_t strides[5] = {256, 16384, 16384, 16384};
    cuuint32_t box[5] = {8, 8, 1, 1, 1};
    cuuint32_t steps[5] = {1, 1, 1, 1, 1};
    int swizzle = 0;
    int fill = 0;

    CUresult encode(CUtensorMap *map) const
    {
        return cuTensorMapEncodeTiled(map, CUtensorMapDataType(type), rank, data, sizes, strides, box, steps, CU_TENSOR_MAP_INTERLEAVE_NONE,
                                      CUtensorMapSwizzle(swizzle), CU_TENSOR_MAP_L2_PROMOTION_NONE, CUtensorMapFloatOOBfill(fill));
    }
};

void tryOne(Action action, int type)
{
    constexpr int elementSizes[] = {1, 2, 4, 4, 8, 8, 2, 4, 8, 2, 4, 4, 4};
    const int element = elementSizes[type];
    Tensor tensor{type, 1U + below(5)};
    tensor.swizzle = below(4);
    tensor.fill = type >= CU_TENSOR_MAP_DATA_TYPE_FLOAT16 ? below(2) : 0;
    Corner corner{};
    size_t bytes = 0;
    unsigned boxBytes = 0;
    for (unsigned axis = 0; axis < tensor.rank; ++axis) {
        if (axis == 0) {
            boxBytes = tensor.swizzle != 0 && below(3) != 0 ? 16 << tensor.swizzle : 16 * (1 + below(tensor.swizzle != 0 ? 1 << tensor.swizzle : 6));
            tensor.box[0] = boxBytes / element;
            tensor.sizes[0] = 1 + below(200 / element);
            corner.at[0] = (below(5) - (action == Load ? 2 : 0)) * 16 / element;
            bytes = (tensor.sizes[0] * element + 15) / 16 * 16 + 16 * below(2);
            continue;
        }
        tensor.box[axis] = 1 + below(tensor.rank == 2 ? 24 : tensor.rank == 3 ? 6 : 2);
        tensor.steps[axis] = below(4) == 0 ? 1 + below(3) : 1;
        tensor.sizes[axis] = tensor.box[axis] + below(3);
        tensor.strides[axis - 1] = bytes;
        corner.at[axis] = below(4) == 0 ? below(3) - (action == Load ? 1 : 0) : 0;
        bytes *= tensor.sizes[axis];
        boxBytes *= (tensor.box[axis] + tensor.steps[axis] - 1) / tensor.steps[axis];
    }
    const int lead = 128 * below(4);
    tensor.data = randomOnDevice(bytes);
    int4 *image = randomOnDevice<int4>(tileBytes);
    CUtensorMap map;
    const int code = tensor.encode(&map);
    const auto kernels = {move<1>, move<2>, move<3>, move<4>, move<5>};
    if (code == 0) kernels.begin()[tensor.rank - 1]<<<1, 64>>>(map, corner, action, lead, boxBytes, image);
    printf("action %d type %d rank %u swizzle %d row %u of %u fill %d: %d %08x %08x\n", action, type, tensor.rank, tensor.swizzle,
           tensor.box[0] * element, unsigned(tensor.sizes[0] * element), tensor.fill, code, digestOf(image, tileBytes), digestOf(tensor.data, bytes));
    cudaFree(image);
    cudaFree(tensor.data);
}

#define SHOW_MAP(...) { Tensor t = good; __VA_ARGS__; printf("%d %s\n", t.encode(&map), #__VA_ARGS__); }

int main()
{
    Tensor good;
    good.data = randomOnDevice(16384);
    CUtensorMap map;
    SHOW_MAP(t.rank = 0) SHOW_MAP(t.rank = 6) SHOW_MAP(t.type = 40) SHOW_MAP(t.data += 8) SHOW_MAP(t.data += 16)
    SHOW_MAP(t.sizes[1] = 0) SHOW_MAP(t.sizes[1] = 1ULL << 32) SHOW_MAP(t.sizes[1] = (1ULL << 32) + 1)
    SHOW_MAP(t.strides[0] = 264) SHOW_MAP(t.strides[0] = 16) SHOW_MAP(t.strides[0] = 0) SHOW_MAP(t.strides[0] = 1ULL << 40)
    SHOW_MAP(t.box[0] = 2) SHOW_MAP(t.box[1] = 0) SHOW_MAP(t.box[1] = 256) SHOW_MAP(t.box[1] = 257)
    SHOW_MAP(t.box[0] = t.box[1] = 256) SHOW_MAP(t.box[0] = 256, t.box[1] = 228) SHOW_MAP(t.box[0] = 256, t.box[1] = 229)
    SHOW_MAP(t.steps[1] = 0) SHOW_MAP(t.steps[1] = 8) SHOW_MAP(t.steps[1] = 9) SHOW_MAP(t.steps[0] = 0) SHOW_MAP(t.steps[0] = 2)
    SHOW_MAP(t.swizzle = 1) SHOW_MAP(t.swizzle = 1, t.box[0] = 12) SHOW_MAP(t.swizzle = 4) SHOW_MAP(t.fill = 1, t.type = 3)
    cudaFree(good.data);
    for (int round = 0; round < 12; ++round) {
        for (int type = 0; type < 13; ++type) tryOne(round < 8 ? Load : Store, type);
    }
    for (int round = 0; round < 3; ++round) {
        for (const int type : {2, 3, 4, 6, 7, 8, 9, 10}) tryOne(Add, type);
        for (const int type : {2, 3, 4, 5, 6, 9}) tryOne(round == 0 ? Least : Most, type);
        tryOne(Xor, 2);
        tryOne(Increment, 2);
    }
}
