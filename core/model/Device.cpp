#include "core/model/Device.h"

#include <algorithm>

namespace warpglass {

SourceLocation ModuleImage::locationOf(const std::string &file, int line) const
{
    if (std::ranges::count(headerNames, file) != 0) {
        return {line, file};
    }
    return file == sourceName ? SourceLocation{line} : SourceLocation();
}

} // namespace warpglass
