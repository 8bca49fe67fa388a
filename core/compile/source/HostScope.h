#pragma once

#include "core/compile/source/Constants.h"
#include "core/model/Dim3.h"

#include <array>
#include <map>
#include <set>

namespace warpglass::compile {

/// The x, y and z of a dim3.
using ExtentTerms = std::array<TermPtr, 3>;

/// Empty unless all three are constant, and fit.
std::optional<Dim3> constantExtent(const ExtentTerms &extent);

/// What is known of a name at some point of the host code.
struct HostVariable
{
    TermPtr term = opaqueTerm();
    ExtentTerms extent{opaqueTerm(), opaqueTerm(), opaqueTerm()}; ///< Of a dim3.
    std::vector<Token> type; ///< Without pointers and qualifiers. Empty if unknown.
    int pointers = 0;
    bool isConstant = false;
    bool isType = false; ///< The name stands for `type`.

    bool isExtent() const { return type.size() == 1 && type.front().is("dim3"); }
    void forgetValue();
};

/// The variables of one host function, followed statement by statement. It knows a value for as long as it
/// is made of constants, and forgets it at any change that depends on a branch or that it cannot follow.
class HostScope
{
public:
    explicit HostScope(const HostScope *globals = nullptr)
        : m_globals(globals)
    {}

    void enterBlock() { m_blocks.emplace_back(); }
    void leaveBlock() { m_blocks.resize(std::max<std::size_t>(m_blocks.size() - 1, 1)); }

    void define(std::string_view name, HostVariable symbol) { m_blocks.back()[name] = std::move(symbol); }

    /// Notes which arguments a function takes by a reference that lets it change them.
    void declareFunction(std::string_view name, Tokens parameters);

    /// Takes a statement without its semicolon.
    void follow(Tokens statement);

    /// Forgets every variable that these tokens may change.
    void forgetChanged(Tokens code);

    /// Defines a parameter, such as `const int n`, as the value that was passed.
    void defineParameter(Tokens parameter, const HostVariable &argument);

    const HostVariable *find(std::string_view name) const;
    bool isLocal(std::string_view name) const;

    TermPtr termOf(Tokens expression) const;
    ExtentTerms componentsOf(Tokens expression) const;

    /// All that is known of an argument's value and type.
    HostVariable valueOf(Tokens expression) const;

    /// A type's words without qualifiers, with aliases resolved. Empty if it is a function's own type.
    std::vector<Token> resolvedType(Tokens words) const;

private:
    TermPtr lookUp(const std::string &name) const;
    void initialise(HostVariable &symbol, Tokens value) const;
    void forget(std::string_view name);
    void forgetPassedByReference(Tokens code, std::size_t callee);
    bool followAlias(Tokens statement);
    bool followDeclaration(Tokens statement);
    bool followAssignment(Tokens statement);

    const HostScope *m_globals;
    std::vector<std::map<std::string_view, HostVariable>> m_blocks{1};
    std::map<std::string_view, std::set<std::size_t>> m_referenceParameters{{"swap", {0, 1}}};
};

} // namespace warpglass::compile
