#include "core/compile/source/PyTorch.h"

#include "core/compile/Text.h"
#include "core/compile/source/Headers.h"

namespace warpglass::compile {

namespace {

struct DispatchedType
{
    std::string_view spelling;
    std::string_view scalarType;            ///< Its name in `at::ScalarType`.
    std::array<std::string_view, 3> groups; ///< Parts of the names of the macros that have it.
};

constexpr std::array dispatchedTypes{
    DispatchedType{"float", "Float", {"FLOATING_", "ALL_TYPES"}},
    DispatchedType{"at::Half", "Half", {"_HALF", "REDUCED_FLOATING"}},
    DispatchedType{"at::BFloat16", "BFloat16", {"REDUCED_FLOATING"}},
    DispatchedType{"double", "Double", {"FLOATING_", "ALL_TYPES"}},
    DispatchedType{"int", "Int", {"INTEGRAL_", "ALL_TYPES", "INDEX_TYPES"}},
    DispatchedType{"long", "Long", {"INTEGRAL_", "ALL_TYPES", "INDEX_TYPES"}},
    DispatchedType{"unsigned char", "Byte", {"INTEGRAL_", "ALL_TYPES"}},
    DispatchedType{"bool", "Bool", {}},
};

bool namesDispatchedType(std::string_view word, const DispatchedType &type)
{
    if (!word.starts_with("AT_")) {
        return word == type.scalarType || (word.starts_with('k') && word.substr(1) == type.scalarType);
    }
    return std::ranges::any_of(type.groups, [word](std::string_view group) {
        return !group.empty() && contains(word, group)
               && contains(word, "REDUCED") == contains(group, "REDUCED");
    });
}

} // namespace

bool isPyTorchHeader(std::string_view name)
{
    return startsWithAny(name, {"torch/", "ATen/", "c10/", "THC/", "TH/", "pybind11/", "Python.h"});
}

std::string_view pyTorchStandInFor(std::string_view header)
{
    if (contains(header, "Atomic") || contains(header, "ApplyUtils") || header.ends_with("KernelUtils.cuh")) {
        return "aten_atomics.h";
    }
    return header.ends_with("KernelUtils.h") ? "aten_loops.h" : "aten.h";
}

bool isPyTorchNamespace(std::string_view name)
{
    return name == "torch" || name == "at" || name == "c10";
}

bool isInDeviceTorch(std::string_view name)
{
    static const Names names = [] {
        Names words;
        for (const Token &token :
             lex(std::ranges::find(standInHeaders(), "aten.h", &SourceFile::path)->text)) {
            words.insert(token.text);
        }
        return words;
    }();
    return names.contains(name);
}

std::optional<TypeDispatch> dispatchAt(Tokens code, std::size_t at)
{
    const std::string_view macro = code[at].text;
    if (!macro.starts_with("AT_DISPATCH_") || !tokenAt(code, at + 1).is("(")) {
        return std::nullopt;
    }
    const Tokens arguments = insideOf(code, at + 1);
    if (macro.ends_with("_SWITCH")) {
        return TypeDispatch{.body = arguments};
    }
    const auto brace = std::ranges::find(arguments, "{", &Token::text);
    if (brace == arguments.end()) {
        return std::nullopt;
    }
    TypeDispatch dispatch{contains(macro, "INDEX") ? "index_t" : "scalar_t",
                          {},
                          insideOf(arguments, brace - arguments.begin())};
    const Tokens before(code.begin() + static_cast<std::ptrdiff_t>(at), brace);
    const Tokens after(dispatch.body.end(), arguments.end());
    for (const DispatchedType &type : dispatchedTypes) {
        const auto names = [&type](const Token &word) { return namesDispatchedType(word.text, type); };
        if (std::ranges::any_of(before, names) || std::ranges::any_of(after, names)) {
            dispatch.types.push_back(lex(type.spelling));
        }
    }
    return dispatch;
}

Tokens tensorElementIn(Tokens argument)
{
    for (std::size_t at = 1; at < argument.size(); ++at) {
        const std::string_view word = argument[at].text;
        const bool isAccess =
            word == "data" || word.ends_with("data_ptr") || word.starts_with("packed_accessor");
        if (isAccess && argument[at - 1].is(".") && tokenAt(argument, at + 1).is("<")) {
            const std::vector<Tokens> parts = splitAtCommas(insideOf(argument, at + 1), true);
            return parts.empty() ? Tokens() : parts.front();
        }
    }
    return {};
}

} // namespace warpglass::compile
