// Hints for a name that the compiler does not know, or that is for the other side.

#include "core/compile/Text.h"
#include "core/compile/hints/MistakeSite.h"

#include <fmt/format.h>

#include <array>
#include <numeric>
#include <set>

namespace warpglass::compile {
namespace {

/// Names with a space before and after each.
struct NameAdvice
{
    std::string_view names;
    std::string_view advice;
};

constexpr auto hostOnlyNames = std::to_array<NameAdvice>({
    {" rand srand random drand48 rand_r mt19937 random_device ",
     "Include <curand_kernel.h>, and give each thread a generator with `curand_init` and `curand`. Or make "
     "the numbers on the host."},
    {" cout cerr clog endl puts putchar fprintf ", "A kernel prints with `printf`."},
    {" cin scanf getchar fopen fread fwrite ifstream ofstream ",
     "Read and write on the host, and pass the data to the kernel."},
    {" vector string map list set ", "Pass a pointer and a size, or use an array of fixed size."},
    {" exit abort ", "`return` ends one thread, and a failed `assert` ends the launch."},
    {" time sleep usleep gettimeofday chrono ", "Time a kernel from the host, with events."},
    {" cudaDeviceSynchronize ", "In a kernel, `__syncthreads()` waits for the block. To wait for all blocks, "
                                "end the kernel and launch another."},
    {" cudaMemcpy cudaMemset cudaMallocManaged cudaMemcpyToSymbol ",
     "Call it from `main`, before or after the launch."},
});

constexpr auto namesOfOtherLanguages = std::to_array<NameAdvice>({
    {" get_global_id ", "That is OpenCL. CUDA writes `blockIdx.x * blockDim.x + threadIdx.x`."},
    {" get_local_id get_group_id get_local_size ",
     "That is OpenCL. CUDA has `threadIdx.x`, `blockIdx.x` and `blockDim.x`."},
    {" threadDim gridIdx ", "There are four: `threadIdx` and `blockIdx` say where a thread is, and "
                            "`blockDim` and `gridDim` how many there are."},
});

/// The advice is the header.
constexpr auto namesInHeaders = std::to_array<NameAdvice>({
    {" printf fprintf scanf puts stderr fopen ", "cstdio"},
    {" cout cerr cin endl ", "iostream"},
    {" vector ", "vector"},
    {" string ", "string"},
    {" assert ", "cassert"},
    {" chrono ", "chrono"},
    {" half __half ", "cuda_fp16.h"},
});

/// The advice is the new name.
constexpr auto renamedFunctions = std::to_array<NameAdvice>({
    {" cudaThreadSynchronize ", "cudaDeviceSynchronize"},
    {" cudaThreadExit ", "cudaDeviceReset"},
});

constexpr std::string_view cudaNames = "threadIdx blockIdx blockDim gridDim warpSize __syncthreads "
                                       "__syncwarp __threadfence atomicAdd atomicSub atomicMin atomicMax "
                                       "atomicExch atomicCAS __shfl_sync __shfl_up_sync __shfl_down_sync "
                                       "__shfl_xor_sync __ballot_sync printf float double "
                                       "unsigned return dim3 size_t sqrtf expf fabsf cudaMalloc "
                                       "cudaMallocManaged cudaMallocHost cudaFree cudaFreeHost cudaMemcpy "
                                       "cudaMemcpyAsync cudaMemcpyToSymbol cudaMemset cudaMemcpyHostToDevice "
                                       "cudaMemcpyDeviceToHost cudaMemcpyDeviceToDevice "
                                       "cudaDeviceSynchronize cudaGetLastError cudaGetErrorString "
                                       "cudaError_t cudaSuccess cudaEvent_t cudaEventCreate "
                                       "cudaEventRecord cudaEventSynchronize cudaEventElapsedTime "
                                       "cudaStream_t cudaStreamCreate cudaStreamSynchronize";

std::string_view adviceOn(std::string_view name, std::span<const NameAdvice> table)
{
    const std::string spaced = fmt::format(" {} ", name);
    const auto found =
        std::ranges::find_if(table, [&](const NameAdvice &entry) { return contains(entry.names, spaced); });
    return found != table.end() ? found->advice : "";
}

std::string_view unknownName(const MistakeSite &site)
{
    return site.says("namespace \"std\" has no member")
               ? between(site.message(), "has no member \"", "\"")
               : between(site.message(), "identifier \"", "\" is undefined");
}

/// nvcc knows the host's names, and says where one is used in device code.
std::optional<Hint> hostNameInDeviceCode(const MistakeSite &site)
{
    const bool isCall = site.says("calling a __host__ function");
    const bool isVariable = site.says("host variable") && site.reading == SourceReading::WholeProgram;
    const std::string_view unknown = site.reading == SourceReading::DeviceCode ? unknownName(site) : "";
    const auto known = site.findOnLine([&](std::size_t index) {
        const Token &word = site.token(index);
        const bool isMeant = word.is(unknown) || ((isCall || isVariable) && site.says(word.text));
        return isMeant && !adviceOn(word.text, hostOnlyNames).empty();
    });
    if (known) {
        const std::string_view name = site.token(*known).text;
        return Hint{fmt::format("`{}` exists only on the host, and this code runs on the GPU. {}", name,
                                adviceOn(name, hostOnlyNames))};
    }
    if (isCall) {
        return Hint{"A kernel can call only functions that are compiled for the GPU. Write `__device__` "
                    "before the function, or `__host__ __device__` if the host calls it too."};
    }
    if (isVariable) {
        return Hint{"That variable lies in the host's memory, which a kernel cannot reach. Pass it as a "
                    "parameter, or make it `const`, `__constant__` or `__device__`."};
    }
    return std::nullopt;
}

/// The optimal string alignment distance: letters inserted, removed, changed, or swapped with a neighbour.
std::size_t editDistance(std::string_view from, std::string_view to)
{
    std::vector<std::size_t> older(to.size() + 1);
    std::vector<std::size_t> above(to.size() + 1);
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (std::size_t i = 1; i <= from.size(); ++i) {
        older = std::exchange(above, row);
        row[0] = i;
        for (std::size_t j = 1; j <= to.size(); ++j) {
            row[j] =
                std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
                row[j] = std::min(row[j], older[j - 2] + 1);
            }
        }
    }
    return row.back();
}

/// Without what people get wrong most: case, underscores and CUDA's prefixes.
std::string skeletonOf(std::string_view name)
{
    std::string bare = lowered(name);
    std::erase(bare, '_');
    return bare.substr(bare.starts_with("cudamemcpy") && bare.size() > 20 ? 10 : 0);
}

/// Of CUDA's names and of those that the file has used so far, the nearest. Empty if none is near.
std::set<std::string_view> nearestNames(std::string_view name, const MistakeSite &site)
{
    constexpr std::size_t longestName = 64;
    std::set<std::string_view> candidates;
    for (const Token &token : lex(cudaNames)) {
        candidates.insert(token.text);
    }
    for (const Token &token : site.tokens.first(site.caret)) {
        candidates.insert(token.isWord() ? token.text : name);
    }
    candidates.erase(name);
    const std::string skeleton = skeletonOf(name.substr(0, longestName));
    std::size_t least = std::min<std::size_t>(skeleton.size() / 4, 2);
    std::set<std::string_view> nearest;
    for (const std::string_view candidate : candidates) {
        const std::size_t distance = editDistance(skeleton, skeletonOf(candidate.substr(0, longestName)));
        if (distance < least) {
            least = distance;
            nearest.clear();
        }
        if (distance == least) {
            nearest.insert(candidate);
        }
    }
    return nearest;
}

bool isDeclaration(const MistakeSite &site, std::size_t index, std::string_view name)
{
    return site.token(index).is(name) && site.token(index - 1).isWord()
           && !site.token(index - 1).isOneOf({"return", "else"});
}

std::optional<Hint> declaredElsewhere(const MistakeSite &site, std::string_view name)
{
    for (std::size_t index = site.lineEnd; index < site.tokens.size(); ++index) {
        if (isDeclaration(site, index, name) && site.token(index + 1).is("(")) {
            return Hint{fmt::format("`{}` is defined at line {}, but the compiler reads from the top. Move "
                                    "it above its first use.",
                                    name, site.lineOf(site.token(index)))};
        }
    }
    for (std::size_t index = site.caret; index-- > 0;) {
        if (isDeclaration(site, index, name)) {
            return Hint{fmt::format("The `{}` of line {} exists only within its own loop, braces or "
                                    "function. Declare it further out, or pass it as a parameter.",
                                    name, site.lineOf(site.token(index)))};
        }
    }
    return std::nullopt;
}

std::optional<Hint> undeclaredName(const MistakeSite &site)
{
    const std::string_view name = unknownName(site);
    const auto use = site.findOnLine(name);
    if (!use || site.says("in device code") || site.says("cannot be found")) {
        return std::nullopt;
    }
    if (const std::string_view advice = adviceOn(name, namesOfOtherLanguages); !advice.empty()) {
        return Hint{std::string(advice)};
    }
    if (const std::string_view newName = adviceOn(name, renamedFunctions); !newName.empty()) {
        return Hint{fmt::format("CUDA no longer has it. It is now called `{}`.", newName),
                    site.replacement(site.token(*use), newName)};
    }
    if (const std::string_view header = adviceOn(name, namesInHeaders); !header.empty()) {
        const std::string include = fmt::format("#include <{}>", header);
        if (contains(site.textBetween(0, site.token(*use).begin), include)) {
            return Hint{fmt::format("Its full name is `std::{}`.", name),
                        site.insertion("Add std::", site.token(*use).begin, "std::")};
        }
        return Hint{fmt::format("It needs `{}` at the top of the file.", include),
                    site.insertion("Add " + include, site.token(0).begin, include + '\n')};
    }
    if (auto elsewhere = declaredElsewhere(site, name)) {
        return elsewhere;
    }
    const std::set<std::string_view> nearest = nearestNames(name, site);
    if (nearest.empty()) {
        return Hint{fmt::format("Nothing called `{}` is declared before this line. Declare it with its type, "
                                "or check its spelling.",
                                name)};
    }
    return Hint{fmt::format("Did you mean `{}`? Every letter counts, and so does its case.",
                            fmt::join(nearest, "` or `")),
                nearest.size() == 1 ? site.replacement(site.token(*use), *nearest.begin()) : std::nullopt};
}

} // namespace

std::span<const HintRule> nameRules()
{
    static constexpr auto rules = std::to_array<HintRule>({hostNameInDeviceCode, undeclaredName});
    return rules;
}

} // namespace warpglass::compile
