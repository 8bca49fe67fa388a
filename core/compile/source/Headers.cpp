#include "core/compile/source/Headers.h"

#include "core/base/Containers.h"
#include "core/base/Text.h"
#include "core/compile/Text.h"
#include "core/compile/source/PyTorch.h"

#include <fmt/format.h>

#include <map>

namespace warpglass::compile {
namespace {

using List = std::initializer_list<std::string_view>;

bool usesAny(const Names &used, List prefixes)
{
    return std::ranges::any_of(prefixes, [&](std::string_view prefix) {
        const auto next = used.lower_bound(prefix);
        return next != used.end() && next->starts_with(prefix);
    });
}

/// The C headers that have a stand-in.
const std::map<std::string_view, std::string_view> &standInsOfC()
{
    static const std::map<std::string_view, std::string_view> standIns{
        {"stdint", "stdint.h"}, {"inttypes", "stdint.h"}, {"limits", "limits.h"}, {"float", "float.h"},
        {"math", "math.h"},     {"stdlib", "stdlib.h"},   {"stddef", "stdlib.h"}, {"stdio", "stdlib.h"},
        {"string", "stdlib.h"}, {"assert", "stdlib.h"}};
    return standIns;
}

/// Thrust's headers that NVRTC cannot compile, and that bring algorithms which a thread can run by itself.
const Names &thrustAlgorithmHeaders()
{
    static const Names headers{"thrust/adjacent_difference.h",
                               "thrust/binary_search.h",
                               "thrust/copy.h",
                               "thrust/count.h",
                               "thrust/device_vector.h",
                               "thrust/equal.h",
                               "thrust/execution_policy.h",
                               "thrust/extrema.h",
                               "thrust/fill.h",
                               "thrust/find.h",
                               "thrust/for_each.h",
                               "thrust/gather.h",
                               "thrust/generate.h",
                               "thrust/host_vector.h",
                               "thrust/inner_product.h",
                               "thrust/logical.h",
                               "thrust/merge.h",
                               "thrust/mismatch.h",
                               "thrust/partition.h",
                               "thrust/reduce.h",
                               "thrust/remove.h",
                               "thrust/replace.h",
                               "thrust/reverse.h",
                               "thrust/scan.h",
                               "thrust/scatter.h",
                               "thrust/sequence.h",
                               "thrust/set_operations.h",
                               "thrust/sort.h",
                               "thrust/swap.h",
                               "thrust/tabulate.h",
                               "thrust/transform.h",
                               "thrust/transform_reduce.h",
                               "thrust/transform_scan.h",
                               "thrust/unique.h"};
    return headers;
}

bool isThrustHeaderNeeded(std::string_view header, const Names &used)
{
    const auto usesOneOf = [&](List names) {
        return std::ranges::any_of(names, [&](std::string_view name) { return used.contains(name); });
    };
    if (thrustAlgorithmHeaders().contains(header)) {
        return usesOneOf({"seq", "device", "swap", "min", "max"});
    }
    if (header.starts_with("thrust/random")) {
        return std::ranges::any_of(used, [](std::string_view name) {
            return name.ends_with("_distribution") || name.ends_with("_engine")
                   || name.starts_with("minstd_rand");
        });
    }
    const std::string_view stem = between(header.substr(header.rfind('/')), "/", ".h");
    if (header.starts_with("thrust/iterator/")) {
        return usesOneOf({stem, fmt::format("make_{}", stem)});
    }
    if (stem == "complex" || stem == "distance" || stem == "advance") {
        return used.contains(stem);
    }
    return stem == "pair" || stem == "tuple" || stem == "functional";
}

/// Reads the names off the stand-ins themselves, so that the two cannot disagree.
std::map<std::string, std::string_view, std::less<>> indexStandIns()
{
    std::map<std::string, std::string_view, std::less<>> index;
    for (const SourceFile &header : standInHeaders()) {
        if (startsWithAny(header.path, {"iosfwd", "thrust", "aten"})) {
            continue; // These come by an #include alone.
        }
        const std::vector<Token> tokens = lex(header.text);
        const bool fillsStd = contains(header.text, "namespace std");
        int depth = 0;
        for (std::size_t at = 0; at < tokens.size(); ++at) {
            const Token &token = tokens[at];
            depth += static_cast<int>(token.is("{")) - static_cast<int>(token.is("}"));
            const std::string scope = depth == 0 ? "" : "std::";
            const bool isMacro = tokenAt(tokens, at - 1).is("define");
            const bool isAlias = depth <= 1 && tokenAt(tokens, at + 1).is(";");
            const bool isFunction =
                (depth == 1 || token.text.starts_with("cuda")) && tokenAt(tokens, at + 1).is("(");
            if (token.isWord() && (isMacro || isAlias || isFunction) && (depth == 0 || fillsStd)) {
                index.emplace(scope + std::string(token.text), header.path);
            }
        }
    }
    index.emplace("pow", "math.h"); // For its overloads.
    return index;
}

} // namespace

bool isStandardHeader(std::string_view name)
{
    static const Names ofC{"assert.h",   "complex.h", "conio.h",   "ctype.h",  "dirent.h",  "dlfcn.h",
                           "errno.h",    "fcntl.h",   "fenv.h",    "float.h",  "getopt.h",  "immintrin.h",
                           "inttypes.h", "libgen.h",  "limits.h",  "locale.h", "malloc.h",  "math.h",
                           "memory.h",   "omp.h",     "pthread.h", "sched.h",  "signal.h",  "stdarg.h",
                           "stdbool.h",  "stddef.h",  "stdint.h",  "stdio.h",  "stdlib.h",  "string.h",
                           "strings.h",  "time.h",    "unistd.h",  "wchar.h",  "windows.h", "Windows.h"};
    const bool isOfCpp = name.find_first_of("./") == std::string_view::npos;
    return isOfCpp || ofC.contains(name) || startsWithAny(name, {"sys/", "bits/", "linux/"});
}

bool isHostLibraryHeader(std::string_view name)
{
    return isPyTorchHeader(name)
           || startsWithAny(name, {"cublas",
                                   "cudnn",
                                   "cufft",
                                   "cusolver",
                                   "cusparse",
                                   "cupti",
                                   "curand.h",
                                   "nccl.h",
                                   "npp.h",
                                   "nppi.h",
                                   "nvml.h",
                                   "nvrtc.h",
                                   "nvToolsExt",
                                   "nvtx3/",
                                   "cuda_runtime.h",
                                   "cuda_runtime_api.h",
                                   "cuda_device_runtime_api.h",
                                   "cuda_profiler_api.h",
                                   "cudaProfiler.h",
                                   "cuda_gl_interop.h",
                                   "cudaGL.h",
                                   "cuda_occupancy.h",
                                   "cudaTypedefs.h",
                                   "curand_mtgp32_host.h",
                                   "cub/device/",
                                   "cub/util_allocator",
                                   "device_functions.h",
                                   "device_atomic_functions.h",
                                   "math_functions.h",
                                   "common_functions.h",
                                   "sm_20_",
                                   "sm_30_",
                                   "sm_32_",
                                   "sm_35_",
                                   "sm_60_",
                                   "sm_61_",
                                   "crt/",
                                   "host_defines.h"});
}

bool isToolkitHeaderNeeded(std::string_view header, const Names &used)
{
    if (header == "cuda.h") {
        return usesAny(used, {"CUtensorMap", "CUdeviceptr", "CUtexObject", "CUsurfObject", "cuuint"});
    }
    if (header.starts_with("thrust/")) {
        return used.contains("thrust") && isThrustHeaderNeeded(header, used);
    }
    if (isHostLibraryHeader(header)) {
        return false;
    }
    if (header.starts_with("cooperative_groups")) {
        return used.contains("cooperative_groups");
    }
    if (header.starts_with("cub/")) {
        return used.contains("cub");
    }
    if (header.starts_with("cuda/")) {
        return used.contains("cuda");
    }
    return !header.starts_with("curand") || usesAny(used, {"curand", "skipahead"});
}

bool isHeavyHeader(std::string_view name)
{
    return startsWithAny(name, {"cooperative_groups", "cub/", "cuda/", "thrust/", "curand_kernel.h"})
           || isOneOf(name, {"type_traits", "utility", "array", "complex"});
}

const std::vector<SourceFile> &standInHeaders()
{
    static const std::vector<SourceFile> headers = [] {
        std::vector<SourceFile> files{
#include "StandIns.inc"
        };
        // The toolkit's own headers include some of these.
        for (const auto &[stem, standIn] : standInsOfC()) {
            for (const std::string &name : {fmt::format("c{}", stem), fmt::format("{}.h", stem)}) {
                if (name != standIn) {
                    files.push_back({name, fmt::format("#include <{}>\n", standIn)});
                }
            }
        }
        for (const char *name : {"complex", "iostream", "iterator", "sstream"}) {
            files.push_back({name, "#include <iosfwd>\n"});
        }
        for (const std::string_view name : thrustAlgorithmHeaders()) {
            files.push_back({std::string(name), "#include <thrust_algorithms.h>\n"});
        }
        return files;
    }();
    return headers;
}

std::string_view standInFor(std::string_view header, const Names &used)
{
    if (isPyTorchHeader(header)) {
        return pyTorchStandInFor(header);
    }
    if (startsWithAny(header, {"cublas", "cudnn", "cufft", "cusolver", "cusparse", "thrust/", "cub/", "cuda/",
                               "cooperative_groups"})) {
        const bool usesTheirTypes =
            used.contains("half") || used.contains("half2")
            || usesAny(used, {"__half", "__float2half", "__nv_bfloat", "nv_bfloat", "cufft", "cuComplex",
                              "cuFloatComplex", "cuDoubleComplex"});
        return usesTheirTypes ? "library_numbers.h" : "";
    }
    const std::string_view stem = header.ends_with(".h")
                                      ? header.substr(0, header.size() - 2)
                                      : header.substr(header.starts_with('c') ? 1 : header.size());
    return valueOr(standInsOfC(), stem);
}

std::string_view standInDeclaring(std::string_view name)
{
    static const auto index = indexStandIns();
    return valueOr(index, name);
}

bool isInDeviceStd(std::string_view name)
{
    return name == "move" || name == "forward" || name == "initializer_list"
           || !standInDeclaring(fmt::format("std::{}", name)).empty();
}

bool isInDeviceThrust(std::string_view name)
{
    static const Names names{"complex",
                             "pair",
                             "make_pair",
                             "tuple",
                             "make_tuple",
                             "default_random_engine",
                             "minstd_rand",
                             "normal_distribution",
                             "uniform_int_distribution",
                             "uniform_real_distribution",
                             "plus",
                             "minus",
                             "multiplies",
                             "maximum",
                             "minimum",
                             "less",
                             "greater",
                             "seq",
                             "device"};
    return names.contains(name);
}

bool isHostTypeName(std::string_view name)
{
    static const Names names{"FILE",          "deque",
                             "fstream",       "function",
                             "ifstream",      "list",
                             "map",           "mutex",
                             "ofstream",      "set",
                             "shared_ptr",    "string",
                             "stringstream",  "unique_ptr",
                             "unordered_map", "unordered_set",
                             "vector",        "weak_ptr",
                             "device_vector", "host_vector",
                             "cufftHandle",   "curandGenerator_t"};
    return names.contains(name)
           || (name.ends_with("_t")
               && startsWithAny(name, {"cublas", "cudnn", "cusolver", "cusparse", "nccl", "pthread_"}));
}

} // namespace warpglass::compile
