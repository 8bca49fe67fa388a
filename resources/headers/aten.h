// What kernels use of PyTorch, whose own headers NVRTC cannot compile. The types have PyTorch's layouts.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>

#define C10_HOST_DEVICE __host__ __device__
#define C10_DEVICE __device__
#define C10_HOST __host__
#define C10_RESTRICT __restrict__
#define C10_ALWAYS_INLINE __forceinline__
#define C10_WARP_SIZE 32
#define C10_LAUNCH_BOUNDS_1(threads) __launch_bounds__(threads)
#define C10_LAUNCH_BOUNDS_2(threads, blocks) __launch_bounds__(threads, blocks)
#define CUDA_KERNEL_ASSERT(condition) assert(condition)

// PyTorch builds with --expt-relaxed-constexpr, which lets kernels use these overloads of the host's.
WARPGLASS_PROMOTING(fmin)
WARPGLASS_PROMOTING(fmax)
WARPGLASS_PROMOTING(fmod)
WARPGLASS_PROMOTING(atan2)
WARPGLASS_PROMOTING(hypot)

// Arithmetic is done in floats. With an integer the result keeps the small type, and with a float or a double
// it takes theirs.
#define WARPGLASS_MIXED(T, op, Other, Result)                                                                \
    __device__ inline Result operator op(T a, Other b) { return Result(a) op Result(b); }                    \
    __device__ inline Result operator op(Other a, T b) { return Result(a) op Result(b); }
#define WARPGLASS_OPERATOR(T, op)                                                                            \
    __device__ inline T operator op(const T &a, const T &b) { return float(a) op float(b); }                 \
    __device__ inline T &operator op##=(T &a, const T &b) { return a = a op b; }                             \
    __device__ inline float &operator op##=(float &a, const T &b) { return a op##= float(b); }               \
    WARPGLASS_MIXED(T, op, float, float)                                                                     \
    WARPGLASS_MIXED(T, op, double, double)                                                                   \
    WARPGLASS_MIXED(T, op, int, T)                                                                           \
    WARPGLASS_MIXED(T, op, int64_t, T)
#define WARPGLASS_ARITHMETIC(T)                                                                              \
    WARPGLASS_OPERATOR(T, +)                                                                                 \
    WARPGLASS_OPERATOR(T, -)                                                                                 \
    WARPGLASS_OPERATOR(T, *)                                                                                 \
    WARPGLASS_OPERATOR(T, /)                                                                                 \
    __device__ inline T operator-(const T &a) { return -float(a); }                                          \
    __device__ inline T __ldg(const T *address) { return {::__ldg(&address->x), T::from_bits()}; }

namespace c10 {
using AtenBits = unsigned short;

struct alignas(2) Half
{
    struct from_bits_t {};
    __device__ static constexpr from_bits_t from_bits() { return {}; }

    Half() = default;
    __device__ constexpr Half(unsigned short bits, from_bits_t) : x(bits) {}
    __device__ Half(float value) : Half(__float2half(value)) {}
    __device__ Half(const __half &value) : x(__half_as_ushort(value)) {}
    __device__ operator float() const { return __half2float(__ushort_as_half(x)); }
    __device__ operator __half() const { return __ushort_as_half(x); }

    AtenBits x;
};

struct alignas(2) BFloat16
{
    struct from_bits_t {};
    __device__ static constexpr from_bits_t from_bits() { return {}; }

    BFloat16() = default;
    __device__ constexpr BFloat16(unsigned short bits, from_bits_t) : x(bits) {}
    __device__ BFloat16(float value) : BFloat16(__float2bfloat16(value)) {}
    __device__ BFloat16(const __nv_bfloat16 &value) : x(__bfloat16_as_ushort(value)) {}
    __device__ operator float() const { return __bfloat162float(__ushort_as_bfloat16(x)); }
    __device__ explicit operator __nv_bfloat16() const { return __ushort_as_bfloat16(x); }

    AtenBits x;
};

WARPGLASS_ARITHMETIC(Half)
WARPGLASS_ARITHMETIC(BFloat16)

} // namespace c10

#undef WARPGLASS_MIXED
#undef WARPGLASS_OPERATOR
#undef WARPGLASS_ARITHMETIC

namespace at {

using namespace c10;

template <class T> struct OpMathType { using type = T; };
template <> struct OpMathType<Half> { using type = float; };
template <> struct OpMathType<BFloat16> { using type = float; };
template <class T> using opmath_type = typename OpMathType<T>::type;

template <class T, bool OnGpu> struct AccumulateType { using type = int64_t; };
template <bool OnGpu> struct AccumulateType<Half, OnGpu> { using type = float; };
template <bool OnGpu> struct AccumulateType<BFloat16, OnGpu> { using type = float; };
template <bool OnGpu> struct AccumulateType<double, OnGpu> { using type = double; };
template <bool OnGpu> struct AccumulateType<bool, OnGpu> { using type = bool; };
template <> struct AccumulateType<float, true> { using type = float; };
template <> struct AccumulateType<float, false> { using type = double; };
template <class T, bool OnGpu> using acc_type = typename AccumulateType<T, OnGpu>::type;

template <class T> __device__ constexpr T ceil_div(T a, T b) { return (a + b - 1) / b; }
template <class T> __device__ constexpr T round_up(T a, T b) { return ceil_div(a, b) * b; }

template <class T> struct DefaultPtrTraits { using PtrType = T *; };
template <class T> struct RestrictPtrTraits { using PtrType = T *__restrict__; };

// What is left of a tensor once its first axes have been indexed.
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits, class Index = int64_t>
class TensorAccessor
{
public:
    using PtrType = typename Traits<T>::PtrType;

    __device__ TensorAccessor(PtrType data, const Index *sizes, const Index *strides)
        : data_(data), sizes_(sizes), strides_(strides)
    {}

    __device__ Index size(Index axis) const { return sizes_[axis]; }
    __device__ Index stride(Index axis) const { return strides_[axis]; }
    __device__ T *data() const { return data_; }

    __device__ decltype(auto) operator[](Index index) const
    {
        if constexpr (N == 1) {
            return data_[strides_[0] * index];
        } else {
            return TensorAccessor<T, N - 1, Traits, Index>(data_ + strides_[0] * index, sizes_ + 1, strides_ + 1);
        }
    }

private:
    PtrType data_;
    const Index *sizes_;
    const Index *strides_;
};

template <class T, size_t N, template <class> class Traits = DefaultPtrTraits, class Index = int64_t>
class GenericPackedTensorAccessor
{
public:
    using PtrType = typename Traits<T>::PtrType;

    __device__ Index size(Index axis) const { return sizes_[axis]; }
    __device__ Index stride(Index axis) const { return strides_[axis]; }
    __device__ T *data() const { return data_; }

    __device__ decltype(auto) operator[](Index index) const
    {
        return TensorAccessor<T, N, Traits, Index>(data_, sizes_, strides_)[index];
    }

private:
    PtrType data_;
    Index sizes_[N];
    Index strides_[N];
};

template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
using PackedTensorAccessor32 = GenericPackedTensorAccessor<T, N, Traits, int32_t>;

template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
using PackedTensorAccessor64 = GenericPackedTensorAccessor<T, N, Traits, int64_t>;

template <class T, size_t N, template <class> class Traits = DefaultPtrTraits, class Index = int64_t>
using PackedTensorAccessor = GenericPackedTensorAccessor<T, N, Traits, Index>;

} // namespace at

namespace torch {
using namespace at;
}
