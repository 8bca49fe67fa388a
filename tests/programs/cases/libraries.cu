// cuBLAS on whole numbers, so that any order of the sums gives the same, and cuRAND under an NVTX range.
#include <cublas_v2.h>
#include <cuda_fp16.h>
#include <curand.h>
#include <nvtx3/nvToolsExt.h>

#include <cstdio>
#include <vector>

template <class T>
T *sequence(int count, int period)
{
    std::vector<T> host(count);
    for (int i = 0; i < count; ++i) {
        host[i] = float(i % period - 2);
    }
    T *device;
    cudaMalloc(&device, count * sizeof(T));
    cudaMemcpy(device, host.data(), count * sizeof(T), cudaMemcpyHostToDevice);
    return device;
}

// Each element counts by its place.
template <class T>
void show(const char *what, int status, const T *device, int count)
{
    std::vector<T> host(count);
    cublasGetVector(count, sizeof(T), device, 1, host.data(), 1);
    double sum = 0;
    for (int i = 0; i < count; ++i) {
        sum += (i + 1) * double(host[i]);
    }
    printf("%s %d %.9g\n", what, status, sum);
}

int main()
{
    constexpr int size = 200;
    float *a = sequence<float>(size, 7), *b = sequence<float>(size, 5), *c = sequence<float>(size, 3), result;
    double *da = sequence<double>(size, 7), *db = sequence<double>(size, 5), *dc = sequence<double>(size, 3);
    __half *ha = sequence<__half>(size, 7), *hb = sequence<__half>(size, 5), *hc = sequence<__half>(size, 3);
    const float two = 2, zero = 0, minusOne = -1;
    const double three = 3;
    const __half one = 1.0f;
    int place;
    cublasHandle_t blas;
    cublasCreate(&blas);
    show("axpy", cublasSaxpy(blas, 20, &two, a, 3, c, -2), c, size);
    show("scal", cublasDscal(blas, 30, &three, dc, 2), dc, size);
    show("copy", cublasScopy(blas, 10, b, 1, c, 4), c, size);
    cublasSdot(blas, 50, a, 1, b, 2, &result);
    cublasIsamax(blas, 50, a, 1, &place);
    printf("dot %g, largest at %d\n", result, place);
    cublasSnrm2(blas, 2, a + 5, 1, &result);
    printf("nrm2 %.5g\n", result);
    show("gemv", cublasSgemv(blas, CUBLAS_OP_N, 6, 4, &two, a, 8, b, 1, &minusOne, c, 2), c, size);
    show("gemv T", cublasDgemv(blas, CUBLAS_OP_T, 6, 4, &three, da, 8, db, 2, &three, dc, 1), dc, size);
    show("geam", cublasSgeam(blas, CUBLAS_OP_T, CUBLAS_OP_N, 5, 7, &two, a, 9, &minusOne, b, 6, c, 5), c, size);
    show("gemm", cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_T, 5, 6, 7, &two, a, 8, b, 9, &zero, c, 10), c, size);
    show("hgemm", cublasHgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, 8, 8, 8, &one, ha, 8, hb, 8, &one, hc, 8), hc, size);
    show("batched", cublasDgemmStridedBatched(blas, CUBLAS_OP_T, CUBLAS_OP_N, 3, 4, 5, &three, da, 5, 20, db, 5, 30, &three, dc, 3, 40, 3), dc, size);
    show("ex", cublasGemmEx(blas, CUBLAS_OP_N, CUBLAS_OP_N, 8, 8, 8, &two, ha, CUDA_R_16F, 8, hb, CUDA_R_16F, 8, &zero, c, CUDA_R_32F, 8,
                            CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT), c, size);
    if (cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, 2, &two, a, 2, b, 2, nullptr, c, 2) == CUBLAS_STATUS_INVALID_VALUE) {
        puts("a null beta is refused");
    }
    if (cublasSnrm2(blas, 2, a, 1, nullptr) == CUBLAS_STATUS_INVALID_VALUE) {
        puts("a null result is refused");
    }
    cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE);
    show("on the device", cublasSdot(blas, 9, a, 1, b, 1, c + 1), c, size);
    cublasDestroy(blas);

    nvtxRangePushA("random numbers");
    curandGenerator_t generator;
    curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);
    curandSetPseudoRandomGeneratorSeed(generator, 7);
    show("uniform", curandGenerateUniform(generator, c, size), c, size);
    curandDestroyGenerator(generator);
    nvtxRangePop();
    cudaDeviceReset();
}
