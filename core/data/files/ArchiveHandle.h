#pragma once

#include <archive.h>
#include <archive_entry.h>

#include <clocale>
#include <memory>
#include <string>

/// What every user of libarchive needs.
namespace warpglass {

using ArchiveHandle = std::unique_ptr<archive, int (*)(archive *)>;
using ArchiveEntryHandle = std::unique_ptr<archive_entry, void (*)(archive_entry *)>;

/// libarchive converts names to the thread's locale, and loses those that it cannot spell there.
class Utf8Locale
{
public:
    Utf8Locale() = default;
    Utf8Locale(const Utf8Locale &) = delete;
    ~Utf8Locale()
    {
        uselocale(m_previous);
        if (m_own != nullptr) {
            freelocale(m_own);
        }
    }

private:
    locale_t m_own = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    locale_t m_previous = uselocale(m_own);
};

inline std::string lastErrorOf(archive *handle)
{
    const char *text = archive_error_string(handle);
    return text != nullptr ? text : "It is damaged";
}

} // namespace warpglass
