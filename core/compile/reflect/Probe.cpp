#include "core/compile/reflect/Probe.h"

#include "core/compile/reflect/Names.h"

#include <fmt/format.h>

namespace warpglass::compile {
namespace {

// A struct's name in DWARF lacks its scope, so a probe reaches the type by an expression that starts at a
// kernel's parameter. The union holds it without constructing it. A type that really is incomplete, as
// behind a handle, gives a char.
constexpr std::string_view helpers = R"(
template <int N, class F> struct Argument;
template <int N, class A, class... R> struct Argument<N, void(A, R...)> : Argument<N - 1, void(R...)> {};
template <class A, class... R> struct Argument<0, void(A, R...)> { static __device__ A &get(); };
template <class T> union Box { char none; T value; __device__ constexpr Box() : none() {} __device__ ~Box() {} };
template <class T, int = sizeof(T)> __device__ Box<T> box(const volatile T *);
__device__ char box(...);
)";

/// Adds an expression for each struct without members that can be reached from `expression`.
void findGaps(const Type &type, const std::string &expression, std::map<std::string, std::string> &gaps)
{
    if (type.kind == TypeKind::Opaque && type.size == 0) {
        gaps.emplace(type.name, expression);
    }
    for (const Type &inner : type.inner) {
        findGaps(inner, type.name.ends_with('&') ? expression : fmt::format("(*{})", expression), gaps);
    }
    for (const Field &field : type.fields) {
        findGaps(field.type, fmt::format("{}.{}", expression, field.name), gaps);
    }
}

} // namespace

std::string probeCode(const DebugInfo &info, int round)
{
    const std::string scope = fmt::format("warpglass_probe{}", round);
    std::vector<std::string> expressions;
    const auto probe = [&](const Type &type, const std::string &root) {
        std::map<std::string, std::string> gaps;
        findGaps(type, root, gaps);
        for (const auto &[name, expression] : gaps) {
            expressions.push_back(expression);
        }
    };
    for (const auto &[symbol, parameters] : info.parameters) {
        const auto [name, types] = kernelNameOf(symbol);
        const std::string function = types.empty() ? fmt::format("decltype({})", name) : "void" + types;
        for (std::size_t index = 0; index < parameters.size(); ++index) {
            probe(parameters[index].type, fmt::format("{}::Argument<{}, {}>::get()", scope, index, function));
        }
    }
    if (expressions.empty()) {
        return {};
    }
    std::string code = fmt::format("\n\nnamespace {} {{{}}}\n", scope, helpers);
    for (std::size_t index = 0; index < expressions.size(); ++index) {
        code +=
            fmt::format("__device__ decltype({0}::box(&{1})) {0}_{2};\n", scope, expressions[index], index);
    }
    return code;
}

} // namespace warpglass::compile
