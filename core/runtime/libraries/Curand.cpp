// cuRAND's host API. NVIDIA's library has generators that run on the host and give the same sequences, so a
// generator for the device is one of those, which fills simulated memory.

#include "core/platform/DynamicLibrary.h"
#include "core/runtime/Entry.h"
#include "core/runtime/libraries/LibraryMemory.h"

namespace warpglass::runtime {
namespace {

constexpr int curandLaunchFailure = 201;

/// Calls the function of that name in NVIDIA's library, and returns its status.
template <class... Arguments>
int callCurand(Runtime &runtime, const char *function, Arguments... arguments)
{
    int (*real)(Arguments...) = nullptr;
    const auto library = runtime.require(
        platform::DynamicLibrary::open(runtime.settings.toolkit.curand, ErrorCode::Unsupported));
    if (!library.resolve(function, real)) {
        runtime.refuse({ErrorCode::Unsupported, fmt::format("The toolkit's cuRAND has no {}.", function)});
    }
    return real(arguments...);
}

template <class... Arguments>
int forwardToCurand(const char *function, Arguments... arguments)
{
    return callCurand(ApiCall(function).runtime(), function, arguments...);
}

template <class T, class... Parameters>
int generate(const char *function, void *generator, T *target, std::size_t count, Parameters... parameters)
{
    const ApiCall call(function);
    Runtime &runtime = call.runtime();
    if (!runtime.libraries.deviceGenerators.contains(generator)) {
        return callCurand(runtime, function, generator, target, count, parameters...);
    }
    // The generator moves on at the call, even if a graph takes the work.
    const auto values = std::make_shared<std::vector<T>>(
        std::min<std::size_t>(count, runtime.memory.simulated().freeBytes() / sizeof(T)));
    if (const int status =
            callCurand(runtime, function, generator, values->data(), values->size(), parameters...);
        status != 0) {
        call.report({cudaErrorInvalidValue, "cuRAND refuses the call.",
                     "Normal numbers come in pairs: is the count even?"},
                    fmt::format("status {}", status));
        return status;
    }
    const auto perform = [&runtime, values, target, count](OperationContext &context) {
        if (std::byte *bytes =
                LibraryMemory(runtime, context).access(target, count * sizeof(T), true, "outputPtr")) {
            std::ranges::copy(std::as_bytes(std::span(*values)), bytes);
        }
    };
    const ApiResult<> submitted =
        runtime.submit(runtime.libraries.deviceGenerators[generator],
                       {.kind = CallKind::Library, .call = &runtime.call(), .perform = perform});
    return call.conclude(submitted) == cudaSuccess ? 0 : curandLaunchFailure;
}

} // namespace

WARPGLASS_EXPORTED int curandCreateGeneratorHost(void **generator, int type)
{
    return forwardToCurand(__func__, generator, type);
}

WARPGLASS_EXPORTED int curandCreateGenerator(void **generator, int type)
{
    const ApiCall call(__func__);
    const int status = callCurand(call.runtime(), "curandCreateGeneratorHost", generator, type);
    if (status == 0) {
        call.runtime().libraries.deviceGenerators[*generator] = nullptr;
    }
    return status;
}

WARPGLASS_EXPORTED int curandDestroyGenerator(void *generator)
{
    const ApiCall call(__func__);
    call.runtime().libraries.deviceGenerators.erase(generator);
    return callCurand(call.runtime(), __func__, generator);
}

WARPGLASS_EXPORTED int curandSetStream(void *generator, cudaStream_t stream)
{
    const ApiCall call(__func__);
    if (auto &streams = call.runtime().libraries.deviceGenerators; streams.contains(generator)) {
        streams[generator] = stream;
    }
    return 0;
}

WARPGLASS_EXPORTED int curandSetPseudoRandomGeneratorSeed(void *generator, unsigned long long seed)
{
    return forwardToCurand(__func__, generator, seed);
}

WARPGLASS_EXPORTED int curandSetGeneratorOffset(void *generator, unsigned long long offset)
{
    return forwardToCurand(__func__, generator, offset);
}

WARPGLASS_EXPORTED int curandSetGeneratorOrdering(void *generator, int ordering)
{
    return forwardToCurand(__func__, generator, ordering);
}

WARPGLASS_EXPORTED int curandSetQuasiRandomGeneratorDimensions(void *generator, unsigned dimensions)
{
    return forwardToCurand(__func__, generator, dimensions);
}

WARPGLASS_EXPORTED int curandGenerateSeeds(void *generator)
{
    return forwardToCurand(__func__, generator);
}

WARPGLASS_EXPORTED int curandGetDirectionVectors32(void **vectors, int set)
{
    return forwardToCurand(__func__, vectors, set);
}

WARPGLASS_EXPORTED int curandGetDirectionVectors64(void **vectors, int set)
{
    return forwardToCurand(__func__, vectors, set);
}

WARPGLASS_EXPORTED int curandGenerate(void *generator, unsigned *target, std::size_t count)
{
    return generate(__func__, generator, target, count);
}

WARPGLASS_EXPORTED int curandGenerateLongLong(void *generator, unsigned long long *target, std::size_t count)
{
    return generate(__func__, generator, target, count);
}

WARPGLASS_EXPORTED int curandGenerateUniform(void *generator, float *target, std::size_t count)
{
    return generate(__func__, generator, target, count);
}

WARPGLASS_EXPORTED int curandGenerateUniformDouble(void *generator, double *target, std::size_t count)
{
    return generate(__func__, generator, target, count);
}

WARPGLASS_EXPORTED int curandGenerateNormal(void *generator, float *target, std::size_t count, float mean,
                                            float deviation)
{
    return generate(__func__, generator, target, count, mean, deviation);
}

WARPGLASS_EXPORTED int curandGenerateNormalDouble(void *generator, double *target, std::size_t count,
                                                  double mean, double deviation)
{
    return generate(__func__, generator, target, count, mean, deviation);
}

WARPGLASS_EXPORTED int curandGenerateLogNormal(void *generator, float *target, std::size_t count, float mean,
                                               float deviation)
{
    return generate(__func__, generator, target, count, mean, deviation);
}

WARPGLASS_EXPORTED int curandGenerateLogNormalDouble(void *generator, double *target, std::size_t count,
                                                     double mean, double deviation)
{
    return generate(__func__, generator, target, count, mean, deviation);
}

WARPGLASS_EXPORTED int curandGeneratePoisson(void *generator, unsigned *target, std::size_t count,
                                             double lambda)
{
    return generate(__func__, generator, target, count, lambda);
}

} // namespace warpglass::runtime
