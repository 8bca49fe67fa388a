// A PyTorch extension opens as it is, and PyTorch need not be installed.
#include <ATen/AccumulateType.h>
#include <torch/extension.h>

// One warp takes the mean out of one row. An accessor gets its sizes and strides from its buffer's shape.
template <class scalar_t>
__global__ void centreRows(const torch::PackedTensorAccessor32<scalar_t, 2, torch::RestrictPtrTraits> in,
                           torch::PackedTensorAccessor32<scalar_t, 2, torch::RestrictPtrTraits> out)
{
    int row = blockIdx.x;
    at::acc_type<scalar_t, true> sum = 0;
    for (int column = threadIdx.x; column < in.size(1); column += warpSize) {
        sum += in[row][column];
    }
    for (int distance = warpSize / 2; distance > 0; distance /= 2) {
        sum += __shfl_xor_sync(0xffffffff, sum, distance);
    }
    for (int column = threadIdx.x; column < in.size(1); column += warpSize) {
        out[row][column] = in[row][column] - sum / in.size(1);
    }
}

// The kernel is compiled for each type that is dispatched here: choose one in the Launch panel.
torch::Tensor centre(torch::Tensor in)
{
    torch::Tensor out = torch::empty_like(in);
    AT_DISPATCH_FLOATING_TYPES_AND2(at::kHalf, at::kBFloat16, in.scalar_type(), "centre", [&] {
        centreRows<scalar_t><<<in.size(0), 32>>>(in.packed_accessor32<scalar_t, 2, torch::RestrictPtrTraits>(),
                                                 out.packed_accessor32<scalar_t, 2, torch::RestrictPtrTraits>());
    });
    return out;
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, module)
{
    module.def("centre", &centre);
}
