#pragma once

#include <span>
#include <string_view>

/// Words for the driver's attributes, by their names in cuda.h without the prefix.
namespace warpglass {

/// In the order in which they are shown.
std::span<const std::string_view> attributeGroups();

/// One of attributeGroups(). It goes by the words in the name, so that new attributes find a place too.
std::string_view groupOfAttribute(std::string_view name);

/// One sentence, for an attribute or for the key of a DeviceProperty. Empty for the more arcane.
std::string_view explanationOf(std::string_view name);

} // namespace warpglass
