#include "core/compile/source/Restrict.h"

namespace warpglass::compile {
namespace {

/// The keywords, and the names of types that are declared with one.
using RestrictWords = std::set<std::string_view>;

/// Only what follows the last `*` is about the pointer itself.
bool isRestrict(Tokens declaration, const RestrictWords &words)
{
    bool isFound = false;
    for (const Token &token : declaration) {
        isFound = words.contains(token.text) || (isFound && !token.is("*"));
    }
    return isFound;
}

/// The last word before a default value or an array's extents.
std::string nameOf(Tokens parameter)
{
    std::string_view name;
    for (const Token &token : parameter) {
        if (token.isOneOf({"=", "["})) {
            break;
        }
        name = token.isWord() ? token.text : name;
    }
    return std::string(name);
}

} // namespace

RestrictParameters findRestrictParameters(const Outline &outline)
{
    RestrictWords words{"__restrict__", "__restrict"};
    RestrictParameters restricted;
    RestrictParameters plain;
    for (const Declaration &declaration : outline.declarations) {
        if (declaration.isAlias() && isRestrict(declaration.tokens, words)) {
            words.insert(declaration.names.begin(), declaration.names.end());
        }
        if (!declaration.definesKernel()) {
            continue;
        }
        const std::string kernel = declaration.scope + std::string(declaration.names.front());
        for (const Tokens parameter : splitAtCommas(declaration.parameters, true)) {
            (isRestrict(parameter, words) ? restricted : plain)[kernel].insert(nameOf(parameter));
        }
    }
    for (auto &[kernel, names] : restricted) {
        const std::set<std::string> &others = plain[kernel];
        std::erase_if(names, [&](const std::string &name) { return others.contains(name); });
    }
    return restricted;
}

void declarePointers(const RestrictParameters &restricted, Compilation &compilation)
{
    for (const KernelInfo &kernel : compilation.kernels) {
        const auto names = restricted.find(kernel.name.substr(0, kernel.name.find_first_of("<(")));
        if (names == restricted.end() || !compilation.debugImage) {
            continue;
        }
        std::vector<FunctionVariables> &functions = compilation.debugImage->variables;
        auto function = std::ranges::find(functions, kernel.symbol, &FunctionVariables::symbol);
        if (function == functions.end()) {
            function = functions.insert(function, {kernel.symbol});
        }
        for (std::uint32_t place = 0; place < kernel.parameters.size(); ++place) {
            const Parameter &parameter = kernel.parameters[place];
            if (parameter.type.kind == TypeKind::Pointer) {
                function->pointers.push_back({parameter.name, place, names->second.contains(parameter.name)});
            }
        }
    }
}

} // namespace warpglass::compile
