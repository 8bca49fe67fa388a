#pragma once

#include "core/compile/source/TranslationUnit.h"

namespace warpglass::compile {

enum class DeclarationKind {
    Function,
    Type,     ///< A class, an enum, a typedef or a `using` of one name.
    Constant, ///< A const or constexpr variable.
    Variable,
    UsingNamespace,
    Instantiation, ///< `template void f<int>(int);`
    Assertion,
    Unknown, ///< Not C++, or not yet.
};

/// A declaration at namespace scope, or a member of a class. Its spans are of the unit's tokens.
struct Declaration
{
    DeclarationKind kind = DeclarationKind::Unknown;
    Tokens tokens;
    std::vector<std::string_view> names; ///< What it declares.
    std::string scope;                   ///< Its namespaces: "physics::".
    Tokens templateParameters;
    Tokens head;       ///< What comes before its parameters, body or initialiser, less `template <..>`.
    Tokens parameters; ///< Of a function.
    Tokens body;       ///< Between the braces.
    std::vector<Declaration> members;
    bool hasBody = false;
    bool isOperator = false;
    bool isKernel = false;
    bool isDevice = false; ///< It has an execution or memory space of the device.

    bool says(std::string_view word) const { return mentions(head, word); }
    bool isAlias() const { return kind == DeclarationKind::Type && !hasBody; }
    bool definesKernel() const { return isKernel && hasBody && !names.empty(); }
};

struct Outline
{
    std::vector<Declaration> declarations;
    std::vector<std::string_view> namespaces;
};

/// Splits a unit into declarations without knowing what any name means. Where a bracket is never closed, it
/// guesses where the next declaration starts. Throws a LimitExceeded if brackets nest too deep.
Outline outlineOf(const TranslationUnit &unit);

} // namespace warpglass::compile
