// Hints for a name that is known, and is used in a way that C++ or CUDA does not allow.

#include "core/compile/Text.h"
#include "core/compile/hints/MistakeSite.h"

#include <fmt/format.h>

#include <array>

namespace warpglass::compile {
namespace {

bool isBuiltInIndex(const Token &token)
{
    return token.isOneOf({"threadIdx", "blockIdx", "blockDim", "gridDim"});
}

bool usesSecondDimension(const MistakeSite &site)
{
    return mentions(site.tokens, "y") || mentions(site.tokens, "z");
}

std::optional<Hint> indexWithoutMember(const MistakeSite &site)
{
    const auto isBare = [&site](std::size_t index) {
        return isBuiltInIndex(site.token(index)) && !site.token(index + 1).isOneOf({".", "->"});
    };
    const auto first = site.findOnLine(isBare);
    if (!first || !(site.says("uint3") || site.says("dim3"))) {
        return std::nullopt;
    }
    TextRange range{site.token(*first).end, site.token(*first).end};
    std::string mended;
    for (std::size_t index = *first; index < site.lineEnd; ++index) {
        if (isBare(index)) {
            mended.append(site.textBetween(range.end, site.token(index).end)).append(".x");
            range.end = site.token(index).end;
        }
    }
    return Hint{fmt::format("`{0}` holds three numbers, for x, y and z. In one dimension, write `{0}.x`.",
                            site.token(*first).text),
                usesSecondDimension(site) ? std::nullopt : site.replacement("Add .x", range, mended)};
}

std::optional<Hint> misusedIndex(const MistakeSite &site)
{
    const auto found = site.findOnLine(
        [&site](std::size_t index) { return index + 2 >= site.caret && isBuiltInIndex(site.token(index)); });
    if (!found) {
        return std::nullopt;
    }
    const auto after = [&](std::size_t distance) { return site.token(*found + distance); };
    if (site.says("has no member") && after(2).isOneOf({"X", "Y", "Z"})) {
        return Hint{"The members are `x`, `y` and `z`, in small letters.",
                    site.replacement(after(2), lowered(after(2).text))};
    }
    if (site.says("operator ->") && after(1).is("->")) {
        return Hint{"It is no pointer, so its members take a dot.",
                    site.replacement("Write a dot", {after(1).begin, after(1).end}, ".")};
    }
    if (site.says("apparent call") && after(3).is("(") && after(4).is(")")) {
        return Hint{"It is a number, and no function.",
                    site.replacement("Remove the brackets", {after(3).begin, after(4).end}, "")};
    }
    if (site.says("modifiable lvalue") && *found == site.caret && after(3).isAssignment()) {
        return Hint{"The launch sets these numbers, and a thread can only read them. Copy it to a variable "
                    "of your own."};
    }
    return std::nullopt;
}

std::optional<Hint> kernelWithResult(const MistakeSite &site)
{
    const auto specifier = site.findOnLine("__global__");
    if (specifier && site.says("explicit type is missing")) {
        return Hint{"A kernel's type is `void`.",
                    site.insertion("Add void", site.token(*specifier).end, " void")};
    }
    if (site.says("must have a void return type")) {
        return Hint{"A kernel cannot return a value, since it has many threads and the host does not wait "
                    "for them. Make it `void`, and write the result through a pointer."};
    }
    return std::nullopt;
}

std::optional<Hint> sharedWithoutSize(const MistakeSite &site)
{
    const auto specifier = site.findOnLine("__shared__");
    if (!specifier || !site.says("incomplete type") || !site.says("[]")) {
        return std::nullopt;
    }
    return Hint{"A shared array without a size must be `extern`. Its size in bytes is then the launch's "
                "third number.",
                site.insertion("Add extern", site.token(*specifier).begin, "extern ")};
}

std::optional<Hint> barrierWithoutCall(const MistakeSite &site)
{
    const Token &name = site.token(site.caret);
    if (!site.says("has no effect")
        || !name.isOneOf({"__syncthreads", "__syncwarp", "cudaDeviceSynchronize"})) {
        return std::nullopt;
    }
    return Hint{"Without `()` the function is not called, so nothing waits here.",
                site.insertion("Add ()", name.end, "()")};
}

/// The name of the function that has no fitting overload, if it begins so and stands on the line.
std::optional<std::size_t> failedCall(const MistakeSite &site, std::string_view prefix)
{
    const std::string_view name = between(site.message(), "no instance of overloaded function \"", "\"");
    return name.starts_with(prefix) ? site.findOnLine(name) : std::nullopt;
}

std::optional<Hint> misusedAtomic(const MistakeSite &site)
{
    const auto call = failedCall(site, "atomic");
    if (!call) {
        return std::nullopt;
    }
    const std::string_view firstType = between(site.message(), "argument types are: (", ",");
    if (firstType.empty() || contains(firstType, "*") || contains(firstType, "[")) {
        return Hint{"An atomic function takes an address, and exists only for some types. All take `int` and "
                    "`unsigned`, but of the others only `atomicAdd` and `atomicExch` take `float`."};
    }
    return Hint{"An atomic function takes the address of what it changes.",
                site.insertion("Add &", site.token(*call + 2).begin, "&")};
}

std::optional<Hint> shuffleWithoutMask(const MistakeSite &site)
{
    const auto call = failedCall(site, "__shfl");
    if (!call || splitAtCommas(insideOf(site.tokens, *call + 1)).size() != 2) {
        return std::nullopt;
    }
    return Hint{"A shuffle first takes the mask of the lanes that take part, which for a whole warp is "
                "`0xffffffff`."};
}

std::optional<Hint> misusedAllocation(const MistakeSite &site)
{
    const auto call = failedCall(site, "cudaMalloc");
    if (!call) {
        return std::nullopt;
    }
    const Token &first = site.token(*call + 2);
    const bool lacksAddress = first.isWord() && site.token(*call + 3).is(",");
    return Hint{fmt::format("`{0}` returns an error code, and stores the pointer through its first argument: "
                            "`{0}(&pointer, bytes)`.",
                            site.token(*call).text),
                lacksAddress ? site.insertion("Add &", first.begin, "&") : std::nullopt};
}

std::optional<Hint> mallocWithoutCast(const MistakeSite &site)
{
    const std::string_view type = between(site.message(), "an entity of type \"", "\"");
    const auto call = site.findOnLine(
        [&site](std::size_t index) { return site.token(index).isOneOf({"malloc", "calloc"}); });
    if (!call || !site.says("a value of type \"void *\"")) {
        return std::nullopt;
    }
    return Hint{"CUDA is C++, which unlike C wants a cast for what `malloc` returns.",
                site.insertion("Add the cast", site.token(*call).begin, fmt::format("({})", type))};
}

std::optional<Hint> dotOnPointer(const MistakeSite &site)
{
    if (!site.says("must have class type") || !site.says("*\"") || !site.token(site.caret + 1).is(".")) {
        return std::nullopt;
    }
    return Hint{fmt::format(
        "`{0}` is a pointer. Write `{0}[i].` for an element's member, or `{0}->` for that of the first.",
        site.token(site.caret).text)};
}

/// A hint that needs only words of the message, and perhaps a token on the line.
struct PlainRule
{
    std::string_view words;
    std::string_view token;
    std::string_view hint;
};

/// The first that fits counts.
constexpr auto plainRules = std::to_array<PlainRule>({
    {"must have a constant value", "__shared__",
     "A shared array's size must be known when compiling. Use a `constexpr` number, or write `extern "
     "__shared__` with `[]` and give the size in bytes at the launch."},
    {"must have a constant value", "[",
     "In a kernel, an array's size must be known when compiling. Use a `constexpr` number, or pass a "
     "buffer."},
    {"initializer not allowed for __shared__", "",
     "Shared memory cannot have an initial value. Let threads write it, and then call `__syncthreads()`."},
    {"automatic \"__constant__\"", "",
     "A `__constant__` variable stands outside all functions. The host fills it with `cudaMemcpyToSymbol`."},
    {"modifiable lvalue", "",
     "What stands on the left cannot be changed. Is it `const`, a whole array, or the result of a "
     "calculation?"},
    {"return value type does not match", "",
     "A kernel or a `void` function returns nothing. Write the result through a pointer."},
    {"pointer-to-object type", "[",
     "There is one index too many. A pointer has one dimension: write `a[row * width + column]`."},
    {"integral or unscoped enum type", "^",
     "`^` is the exclusive or of integers. For a power, write `x * x` or `powf(x, y)`."},
    {"integral or unscoped enum type", "%", "`%` is for integers. For floats there is `fmodf(x, y)`."},
    {"integral or unscoped enum type", "[", "An index must be an integer. Make the variable an `int`."},
    {"operand of \"*\" must be a pointer", "",
     "`*` before a value follows a pointer, and this is none. For a power, write `powf(x, y)`."},
    {"cannot be assigned to an entity of type", "",
     "The two sides have different types. If one is a pointer, name an element of it, as in `out[i]`."},
    {"too few arguments", "cudaMemcpy",
     "`cudaMemcpy` takes the target, the source, the number of bytes, and a direction such as "
     "`cudaMemcpyHostToDevice`."},
    {"arguments in function call", "",
     "The call must have one argument for each parameter of the function, in the same order."},
    {"is incompatible with parameter of type", "",
     "An argument does not have its parameter's type. Are two of them swapped, or is a `&` or an index "
     "missing?"},
    {"__global__ function call must be configured", "",
     "A kernel is launched with the number of its blocks and of their threads: `kernel<<<blocks, "
     "threads>>>(…)`."},
    {"function call cannot be configured", "",
     "Only a kernel can be launched. Write `__global__` before the function."},
    {"calling a __device__ function", "",
     "A `__device__` function can be called only from the GPU. Make it `__global__` to launch it, or "
     "`__host__ __device__` to call it from both."},
    {"texture is not a template", "",
     "CUDA 12 removed texture references. Give the kernel a `cudaTextureObject_t tex` parameter, fetch with "
     "`tex2D<float>(tex, x, y)`, and make the object with `cudaCreateTextureObject` in place of "
     "`cudaBindTexture`."},
    {"does not support exception", "", "A kernel cannot throw. Write a flag to memory, or use `assert`."},
    {"has already been declared", "", "A name is declared once. To give it a new value, leave the type out."},
    {"missing return statement", "", "The function promises a result, and can end without `return`."},
    {"No such file or directory", "include",
     "Check the header's spelling. One of your own goes in quotes, and lies beside the source."},
});

std::optional<Hint> plainHint(const MistakeSite &site)
{
    const auto *rule = std::ranges::find_if(plainRules, [&site](const PlainRule &one) {
        return site.says(one.words) && (one.token.empty() || site.findOnLine(one.token));
    });
    return rule != plainRules.end() ? std::optional(Hint{std::string(rule->hint)}) : std::nullopt;
}

} // namespace

std::span<const HintRule> usageRules()
{
    static constexpr auto rules = std::to_array<HintRule>(
        {indexWithoutMember, misusedIndex, kernelWithResult, sharedWithoutSize, barrierWithoutCall,
         misusedAtomic, shuffleWithoutMask, misusedAllocation, mallocWithoutCast, dotOnPointer, plainHint});
    return rules;
}

} // namespace warpglass::compile
