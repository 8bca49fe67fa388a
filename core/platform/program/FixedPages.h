#pragma once

#include "core/platform/Pages.h"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

/// Pages of this process's own memory, for memory that the host and a simulated device share.
namespace warpglass::platform {

/// Zeros at an address of the caller's choice, unmapped with this object.
class FixedPages
{
public:
    /// Empty if the address is taken, or there is no memory. It must be a multiple of pageBytes().
    static std::optional<FixedPages> map(std::uint64_t address, std::size_t bytes);

    FixedPages(FixedPages &&other) noexcept;
    FixedPages &operator=(FixedPages other) noexcept;
    ~FixedPages();

    std::byte *data() const { return m_pages.data(); }
    std::size_t size() const { return m_pages.size(); }

private:
    explicit FixedPages(std::span<std::byte> pages)
        : m_pages(pages)
    {}

    std::span<std::byte> m_pages;
};

enum class PageProtection { NoAccess, ReadOnly, Open };

/// The addresses are multiples of pageBytes().
void protectPages(std::uint64_t begin, std::uint64_t end, PageProtection protection);

/// Whether the process has any memory at this address.
bool isMapped(std::uint64_t address);

/// For each page of FixedPages, whether anything has touched it. All have, where the system does not tell.
std::vector<bool> touchedPages(std::span<const std::byte> memory);

} // namespace warpglass::platform
