#include "core/model/Signature.h"

#include "core/base/Containers.h"

#include <fmt/format.h>

namespace warpglass {

std::string KernelInfo::signatureText() const
{
    std::vector<std::string> declarations = mapped(parameters, [&](const Parameter &parameter) {
        return declarationText(parameter.type, parameter.name);
    });
    const std::string bareName = name.ends_with(')') ? name.substr(0, name.find('(')) : name;
    return fmt::format("{}({})", bareName, fmt::join(declarations, ", "));
}

std::string declarationText(const Type &type, const std::string &name)
{
    const std::size_t extents = type.name.ends_with(']') ? type.name.find('[') : type.name.size();
    const std::string base = type.name.substr(0, extents);
    return base + (base.ends_with('*') ? "" : " ") + name + type.name.substr(extents);
}

} // namespace warpglass
