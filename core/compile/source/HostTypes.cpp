#include "core/compile/source/HostTypes.h"
#include "core/compile/source/PyTorch.h"

namespace warpglass::compile {

bool isQualifiedByStd(Tokens tokens, std::size_t at)
{
    return tokenAt(tokens, at - 1).is("::") && tokenAt(tokens, at - 2).is("std")
           && !tokenAt(tokens, at - 4).is("cuda");
}

bool namesHostLibrary(Tokens tokens)
{
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        if ((tokens[at].is("thrust") && !isInDeviceThrust(tokenAt(tokens, at + 2).text))
            || (isPyTorchNamespace(tokens[at].text) && tokenAt(tokens, at + 1).is("::")
                && !isInDeviceTorch(tokenAt(tokens, at + 2).text))
            || (isQualifiedByStd(tokens, at) && !isInDeviceStd(tokens[at].text))) {
            return true;
        }
    }
    return false;
}

HostTypes::HostTypes(const Outline &outline)
{
    for (const Declaration &declaration : outline.declarations) {
        if (declaration.kind == DeclarationKind::Type) {
            Names &names = declaration.isAlias() && isOfHostType(declaration, {}) ? m_aliases : m_declared;
            names.insert(declaration.names.begin(), declaration.names.end());
        }
    }
}

std::vector<const Declaration *> HostTypes::membersOfHostTypeIn(const Declaration &type) const
{
    std::vector<const Declaration *> members;
    Names aliases;
    for (const Declaration &member : type.members) {
        const bool isData = member.kind == DeclarationKind::Variable
                            || (member.kind == DeclarationKind::Constant && !member.says("constexpr"));
        if ((isData || member.isAlias()) && isOfHostType(member, aliases)) {
            members.push_back(&member);
            if (member.isAlias()) {
                aliases.insert(member.names.begin(), member.names.end());
            }
        }
    }
    return members;
}

bool HostTypes::isOfHostType(const Declaration &declaration, const Names &memberAliases) const
{
    // The type stands before an initialiser, but an alias has it after the `=`.
    const Tokens type = declaration.isAlias() ? declaration.tokens : declaration.head;
    for (std::size_t at = 0; at < type.size(); ++at) {
        const std::string_view word = type[at].text;
        if (tokenAt(type, at - 1).is("::") || m_declared.contains(word)
            || std::ranges::count(declaration.names, word) > 0) {
            continue;
        }
        if (m_aliases.contains(word) || memberAliases.contains(word) || isHostTypeName(word)) {
            return true;
        }
    }
    return namesHostLibrary(type);
}

} // namespace warpglass::compile
