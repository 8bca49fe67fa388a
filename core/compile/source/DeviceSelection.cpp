#include "core/compile/source/DeviceSelection.h"

#include "core/base/Containers.h"
#include "core/compile/Text.h"
#include "core/compile/source/Constants.h"
#include "core/compile/source/HostTypes.h"
#include "core/compile/source/PyTorch.h"

#include <fmt/format.h>

#include <map>

namespace warpglass::compile {
namespace {

/// `_global_ void scale()` is a kernel with a slip in it, which the compiler should get to see.
bool isMisspeltDeviceCode(const Declaration &function)
{
    const bool readsIndex = mentions(function.body, "threadIdx");
    const Tokens beforeName = function.head.first(std::max<std::size_t>(function.head.size(), 1) - 1);
    return std::ranges::any_of(beforeName, [&](const Token &word) {
        const bool isReserved = word.text.starts_with('_') || word.text.ends_with("__");
        const bool looksLikeSpace = contains(word.text, "glo") || contains(word.text, "dev");
        return (isReserved && looksLikeSpace)
               || (readsIndex && (isReserved || looksLikeSpace) && !word.is("__host__"));
    });
}

bool usesHostLibrary(const Declaration &declaration)
{
    return namesHostLibrary(declaration.tokens);
}

bool isHostFunction(const Declaration &declaration)
{
    return declaration.kind == DeclarationKind::Function && !declaration.isDevice
           && (!declaration.says("constexpr") || declaration.says("__host__"))
           && !isMisspeltDeviceCode(declaration);
}

/// Members that make a class what it is stay, even if only the host calls them, as long as they can be
/// compiled.
bool isHostMember(const Declaration &member)
{
    const bool isDefaulted = tokenAt(member.tokens, member.tokens.size() - 2).isOneOf({"default", "delete"});
    return isHostFunction(member) && !isDefaulted && (!member.says("virtual") || usesHostLibrary(member));
}

bool hasDeviceCode(const Declaration &declaration)
{
    return declaration.isDevice || std::ranges::any_of(declaration.members, hasDeviceCode);
}

class Selector
{
public:
    Selector(const TranslationUnit &unit, const Outline &outline, const Names &omittedKernels)
        : m_tokens(unit.tokens)
        , m_outline(outline)
        , m_omittedKernels(omittedKernels)
        , m_hostTypes(outline)
        , m_includesThrustComplex(std::ranges::count(unit.includes, "thrust/complex.h", &Include::name) > 0)
        , m_namespaces(outline.namespaces.begin(), outline.namespaces.end())
    {
        m_selection.actions.resize(m_tokens.size(), TokenAction::Compiled);
        m_namespaces.insert({"std", "nvcuda", "wmma", "experimental", "cooperative_groups", "cub", "cuda"});
        if (std::ranges::any_of(unit.includes, isPyTorchHeader, &Include::name)) {
            m_namespaces.insert({"torch", "at", "c10"});
        }
        for (const Declaration &declaration : outline.declarations) {
            classify(declaration);
        }
    }

    DeviceSelection select(Tokens wanted)
    {
        for (const Declaration &declaration : m_outline.declarations) {
            sort(declaration);
        }
        useWords(wanted);
        while (!m_pending.empty()) {
            const Declaration *declaration = m_pending.back();
            m_pending.pop_back();
            compile(*declaration);
        }
        chooseStandIns();
        for (const auto &[type, member] : m_droppedData) {
            if (hasObjects(*type)) {
                m_selection.missingMembers.push_back(member);
            }
        }
        return std::move(m_selection);
    }

private:
    std::size_t indexOf(Tokens part) const { return part.data() - m_tokens.data(); }

    void setAction(Tokens part, TokenAction action)
    {
        std::ranges::fill(std::span(m_selection.actions).subspan(indexOf(part), part.size()), action);
    }

    void classify(const Declaration &declaration)
    {
        const bool inSource = declaration.tokens.front().file == FileId::Main;
        m_selection.isProgram |= inSource && declaration.hasBody && isHostFunction(declaration);
        for (const std::string_view name : declaration.names) {
            m_selection.declared.insert(name);
            if (declaration.isKernel) {
                m_kernels.insert(name);
            } else if (declaration.says("namespace") && declaration.kind == DeclarationKind::Type
                       && !usesHostLibrary(declaration)) {
                m_namespaces.insert(name);
            } else if (declaration.kind == DeclarationKind::Type) {
                m_types.insert(name);
            }
        }
    }

    bool isHostVariable(const Declaration &declaration) const
    {
        if (declaration.kind != DeclarationKind::Variable || declaration.isDevice) {
            return false;
        }
        // The compiler is to say that CUDA 12 has no texture references.
        if (declaration.says("<") && (declaration.says("texture") || declaration.says("surface"))) {
            return false;
        }
        // Among kernels alone, two words and a semicolon are more likely a slip, which must be reported.
        const Token &first = declaration.tokens.front();
        return m_selection.isProgram || first.file != FileId::Main || isBuiltInType(first)
               || m_types.contains(first.text) || first.isOneOf({"static", "extern", "std", "dim3"})
               || first.text.starts_with("cuda");
    }

    bool isAlwaysCompiled(const Declaration &declaration) const
    {
        if (declaration.kind == DeclarationKind::UsingNamespace) {
            return std::ranges::all_of(declaration.tokens.subspan(2), [&](const Token &word) {
                return !word.isWord() || m_namespaces.contains(word.text);
            });
        }
        if (declaration.kind == DeclarationKind::Instantiation) {
            return !declaration.names.empty() && m_kernels.contains(declaration.names.front());
        }
        if (declaration.isKernel || (declaration.isDevice && declaration.kind != DeclarationKind::Function)) {
            return true;
        }
        // What the user can see is checked even if nothing uses it yet, unless it may well be for the host.
        if (declaration.tokens.front().file != FileId::Main || !m_omittedKernels.empty()) {
            return false;
        }
        if (declaration.kind == DeclarationKind::Function && !declaration.says("__host__")
            && !declaration.says("constexpr")) {
            return !isMemberOfType(declaration) || !usesHostLibrary(declaration);
        }
        return (!m_selection.isProgram || hasDeviceCode(declaration)) && !usesHostLibrary(declaration);
    }

    /// The class of a member that is defined outside it, as in `Shape<T>::area`.
    std::string_view ownerOf(const Declaration &declaration) const
    {
        const Tokens head = declaration.head;
        std::string_view owner;
        for (std::size_t at = 0; at < head.size(); ++at) {
            const std::size_t next = afterTemplateId(head, at);
            const bool namesMember =
                next + 2 == head.size() || tokenAt(head, next + 1).isOneOf({"~", "operator"});
            if (m_types.contains(head[at].text) && tokenAt(head, next).is("::") && namesMember) {
                owner = head[at].text;
            }
        }
        return owner;
    }

    bool isMemberOfType(const Declaration &declaration) const { return !ownerOf(declaration).empty(); }

    /// The names whose use calls for a declaration. An operator has none, so it goes with its operands'
    /// types.
    std::vector<std::string_view> triggersOf(const Declaration &declaration) const
    {
        if (isMemberOfType(declaration)) {
            return {ownerOf(declaration)};
        }
        if (!declaration.isOperator) {
            return declaration.names;
        }
        std::vector<std::string_view> types;
        for (const Token &word : declaration.parameters) {
            if (m_types.contains(word.text) && !isBuiltInType(word)) {
                types.push_back(word.text);
            }
        }
        return types;
    }

    void sort(const Declaration &declaration)
    {
        setAction(declaration.tokens, hasDeviceCode(declaration) ? TokenAction::Unused : TokenAction::Host);
        const bool isCall = declaration.head.size() == 1 && !declaration.hasBody && !m_selection.isProgram;
        if (isHostFunction(declaration) && !isCall) {
            m_selection.hostFunctions.insert(declaration.names.begin(), declaration.names.end());
        } else if (isHostVariable(declaration) && !isMemberOfType(declaration)) {
            m_selection.hostVariables.insert(declaration.names.begin(), declaration.names.end());
        } else if (isAlwaysCompiled(declaration)
                   || (declaration.isOperator && triggersOf(declaration).empty())) {
            m_pending.push_back(&declaration);
        } else if (declaration.kind == DeclarationKind::UsingNamespace) {
            // The namespace is there only if device code has a use for one of its headers.
            if (m_includesThrustComplex && mentions(declaration.tokens, "thrust")) {
                m_waiting["complex"].push_back(&declaration);
            }
        } else if (!isHostConstant(declaration) && declaration.kind != DeclarationKind::Instantiation) {
            for (const std::string_view name : triggersOf(declaration)) {
                m_waiting[name].push_back(&declaration);
            }
        }
    }

    /// Such a constant, or `using std::vector`, only shares its name with something of a kernel's own.
    static bool isHostConstant(const Declaration &declaration)
    {
        const bool isUsing = declaration.says("using") && !mentions(declaration.tokens, "=");
        return (declaration.kind == DeclarationKind::Constant || declaration.kind == DeclarationKind::Variable
                || isUsing)
               && usesHostLibrary(declaration);
    }

    void compile(const Declaration &declaration)
    {
        const std::size_t start = indexOf(declaration.tokens);
        if (m_selection.actions[start] == TokenAction::Compiled) {
            return;
        }
        setAction(declaration.tokens, TokenAction::Compiled);
        dropHostMembers(declaration);
        if (declaration.definesKernel() && m_omittedKernels.contains(declaration.names.front())) {
            setAction(declaration.body, TokenAction::Unused);
        }
        for (std::size_t at = start; at < start + declaration.tokens.size(); ++at) {
            if (m_selection.actions[at] == TokenAction::Compiled
                && !tokenAt(m_tokens, at - 1).isOneOf({".", "->"})) {
                useWords(m_tokens.subspan(at, 1));
            }
        }
    }

    void dropHostMembers(const Declaration &type)
    {
        for (const Declaration *member : m_hostTypes.membersOfHostTypeIn(type)) {
            setAction(member->tokens, TokenAction::Host);
            if (member->kind != DeclarationKind::Type && !member->says("static")) {
                m_droppedData.emplace_back(&type, member);
            }
        }
        for (const Declaration &member : type.members) {
            if (isHostMember(member)) {
                setAction(member.tokens, TokenAction::Host);
                m_selection.hostFunctions.insert(member.names.begin(), member.names.end());
            } else {
                dropHostMembers(member);
            }
        }
    }

    /// Whether compiled code names the type elsewhere, other than to reach into its scope.
    bool hasObjects(const Declaration &type) const
    {
        const std::size_t start = indexOf(type.tokens);
        for (std::size_t at = 0; at < m_tokens.size(); ++at) {
            const bool isElsewhere = at < start || at >= start + type.tokens.size();
            if (isElsewhere && m_selection.actions[at] == TokenAction::Compiled
                && std::ranges::count(type.names, m_tokens[at].text) > 0
                && !tokenAt(m_tokens, afterTemplateId(m_tokens, at)).is("::")) {
                return true;
            }
        }
        return false;
    }

    void useWords(Tokens words)
    {
        for (const Token &word : words) {
            if (!word.isWord() || !m_selection.used.insert(word.text).second) {
                continue;
            }
            appendTo(m_pending, valueOr(m_waiting, word.text));
        }
    }

    /// Host headers include each other freely, so it is the names that choose, and not the includes.
    void chooseStandIns()
    {
        Names &standIns = m_selection.standIns;
        for (const std::string_view word : m_selection.used) {
            standIns.insert(m_selection.declared.contains(word) ? "" : standInDeclaring(word));
        }
        bool usesWholeStd = false;
        for (std::size_t at = 0; at < m_tokens.size() && m_selection.used.contains("std"); ++at) {
            const Token &word = m_tokens[at];
            if (m_selection.actions[at] != TokenAction::Compiled || !word.isWord()) {
                continue;
            }
            usesWholeStd |= word.is("std") && tokenAt(m_tokens, at - 1).is("namespace");
            const bool isUnqualified =
                usesWholeStd && !m_selection.declared.contains(word.text)
                && (tokenAt(m_tokens, at + 1).is("<") || word.isOneOf({"swap", "clamp"}))
                && !tokenAt(m_tokens, at - 1).isOneOf({"::", ".", "->"});
            if (isUnqualified || isQualifiedByStd(m_tokens, at)) {
                standIns.insert(standInDeclaring(fmt::format("std::{}", word.text)));
            }
        }
        standIns.erase("");
    }

    Tokens m_tokens;
    const Outline &m_outline;
    const Names &m_omittedKernels;
    HostTypes m_hostTypes;
    bool m_includesThrustComplex;
    DeviceSelection m_selection;
    Names m_namespaces;
    Names m_kernels;
    Names m_types;
    std::map<std::string_view, std::vector<const Declaration *>> m_waiting;
    std::vector<const Declaration *> m_pending;
    std::vector<std::pair<const Declaration *, const Declaration *>>
        m_droppedData; ///< A type and its member.
};

} // namespace

DeviceSelection selectDeviceCode(const TranslationUnit &unit, const Outline &outline, Tokens wanted,
                                 const Names &omittedKernels)
{
    return Selector(unit, outline, omittedKernels).select(wanted);
}

} // namespace warpglass::compile
