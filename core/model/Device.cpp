#include "core/model/Device.h"

#include <algorithm>

namespace warpglass {

SourceLocation ModuleImage::locationOf(const std::string &file, int line) const
{
    if (file == sourceName) {
        return {line};
    }
    return std::ranges::count(headerNames, file) != 0 ? SourceLocation{line, file} : SourceLocation();
}

} // namespace warpglass
