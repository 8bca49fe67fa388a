#include "core/compile/reflect/Names.h"

#include "core/base/Demangle.h"
#include "core/compile/Text.h"

#include <map>

namespace warpglass::compile {

std::string withQuotedSymbolsDemangled(std::string message)
{
    for (std::size_t at = message.find("'_Z"); at != std::string::npos; at = message.find("'_Z", at + 1)) {
        const std::string_view symbol = between(std::string_view(message).substr(at), "'", "'");
        message.replace(at + 1, symbol.size(), demangled(symbol));
    }
    return message;
}

FunctionName kernelNameOf(std::string_view symbol)
{
    std::string text = demangled(symbol);
    if (!text.ends_with(')')) {
        return {text, {}};
    }
    std::size_t open = text.size();
    int depth = 0;
    do {
        --open;
        depth += static_cast<int>(text[open] == ')') - static_cast<int>(text[open] == '(');
    } while (depth > 0 && open > 0);
    // Only templates have their return type mangled.
    constexpr std::string_view returnType = "void ";
    const std::size_t start = text.starts_with(returnType) ? returnType.size() : 0;
    return {text.substr(start, open - start), text.substr(open)};
}

void nameKernels(std::vector<KernelInfo> &kernels)
{
    std::map<std::string, int> uses;
    for (KernelInfo &kernel : kernels) {
        kernel.name = kernelNameOf(kernel.symbol).name;
        ++uses[kernel.name];
    }
    for (KernelInfo &kernel : kernels) {
        if (uses[kernel.name] > 1) {
            kernel.name += kernelNameOf(kernel.symbol).parameters;
        }
    }
}

} // namespace warpglass::compile
