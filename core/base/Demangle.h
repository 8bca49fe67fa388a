#pragma once

#include <string>
#include <string_view>

namespace warpglass {

/// The C++ spelling of a symbol, less unnamed namespaces. Text that is not mangled comes back as it is.
std::string demangled(std::string_view symbol);

} // namespace warpglass
