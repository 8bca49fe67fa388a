#include "core/model/DeviceInfo.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpglass {

std::string toText(Version version)
{
    return fmt::format("{}.{}", version.major, version.minor);
}

std::optional<std::int32_t> DeviceInfo::attribute(std::string_view attributeName) const
{
    const auto found = std::ranges::find(attributes, attributeName, &DeviceAttribute::name);
    return found == attributes.end() ? std::nullopt : std::optional(found->value);
}

} // namespace warpglass
