#include "core/base/Demangle.h"

#include "core/base/Text.h"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

namespace warpglass {
namespace {

/// NVRTC puts what is `static` into a namespace called _INTERNAL_ and a hash.
void eraseInternalNamespace(std::string &name)
{
    if (name.starts_with("_INTERNAL_") && contains(name, "::")) {
        name.erase(0, name.find("::") + 2);
    }
}

} // namespace

std::string demangled(std::string_view symbol)
{
    constexpr std::size_t longestSymbol = 1024; // Demangling can take exponential time.
    std::string name(symbol);
    if (!symbol.starts_with("_Z") || symbol.size() > longestSymbol) {
        return name;
    }
    const std::unique_ptr<char, void (*)(void *)> text(
        abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
    if (text) {
        name = text.get();
        eraseAll(name, "(anonymous namespace)::");
        eraseInternalNamespace(name);
    }
    return name;
}

} // namespace warpglass
