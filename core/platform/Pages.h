#pragma once

#include "core/platform/Descriptor.h"

#include <cstddef>
#include <span>

/// Maps files of shared memory, and gets their pages from the system. For a large buffer, that takes longer
/// than a GPU needs to fill it.
namespace warpglass::platform {

std::size_t pageBytes();

enum class PageAccess { Read, ReadWrite };

/// Maps the start of `file`, at an address that suits populatePages(). Null, with errno set, if it cannot.
std::byte *mapPages(const Descriptor &file, std::size_t size, PageAccess access);

/// Has the system map all pages of a mapping by mapPages() now, and clear the fresh ones. The contents stay.
/// Where the system declines, each page still comes when it is touched.
void populatePages(const Descriptor &file, std::span<std::byte> mapping, PageAccess access);

} // namespace warpglass::platform
