#include "core/sim/ops/Printf.h"

#include "core/base/Multiples.h"
#include "core/base/Text.h"
#include "core/sim/Limits.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdio>
#include <utility>

namespace warpglass::sim {
namespace {

/// Wide enough for a call to notice that it was cut.
constexpr int widestField = limits::printfBytes + 1;

struct FormatSpecifier
{
    std::string flags;
    int width = 0;
    int precision = -1;
    std::string_view length;
    char letter = 0;

    bool isWide() const { return !length.empty() && length[0] != 'h'; }
    bool worksOnGpu() const { return length.empty() || length == "h" || length == "l" || length == "ll"; }

    template <class T>
    std::string apply(std::string_view ending, T value) const
    {
        const std::string format = '%' + flags + "*.*" + std::string(ending);
        std::string text(std::max(0, std::snprintf(nullptr, 0, format.c_str(), width, precision, value)),
                         '\0');
        std::snprintf(text.data(), text.size() + 1, format.c_str(), width, precision, value);
        return text;
    }
};

class Formatter
{
public:
    Formatter(const DeviceReader &read, std::string_view format, std::uint64_t arguments)
        : m_read(read)
        , m_rest(format)
        , m_next(arguments)
    {}

    PrintedText run()
    {
        while (!m_rest.empty() && m_printed.text.size() <= limits::printfBytes) {
            m_printed.text += take(m_rest.find('%'));
            if (!m_rest.empty()) {
                const std::string_view start = m_rest;
                const FormatSpecifier conversion = parseConversion();
                const std::string_view spelling = start.substr(0, start.size() - m_rest.size());
                m_printed.text += convert(conversion).value_or(std::string(spelling));
                if (!conversion.worksOnGpu() || contains(spelling, ".*")) {
                    m_printed.unsupported = spelling;
                }
            }
        }
        m_printed.isCut = m_printed.text.size() > limits::printfBytes;
        m_printed.text.resize(std::min<std::size_t>(m_printed.text.size(), limits::printfBytes));
        return std::move(m_printed);
    }

private:
    std::string_view take(std::size_t count)
    {
        const std::string_view taken = m_rest.substr(0, count);
        m_rest.remove_prefix(taken.size());
        return taken;
    }

    std::string_view takeAnyOf(std::string_view characters)
    {
        return take(m_rest.find_first_not_of(characters));
    }

    std::uint64_t argument(unsigned bytes)
    {
        m_next = roundUpTo(m_next, bytes);
        const auto value = m_read(std::exchange(m_next, m_next + bytes), bytes);
        if (!value) {
            m_printed.problem = "fewer arguments than its format asks for";
        }
        ++m_printed.arguments;
        return value.value_or(0);
    }

    /// Or a precision.
    int parseWidth()
    {
        int number = 0;
        if (m_rest.starts_with('*')) {
            take(1);
            number = static_cast<int>(argument(4));
        } else {
            number = parseNumber<int>(takeAnyOf("0123456789")).value_or(0);
        }
        return std::clamp(number, -widestField, widestField);
    }

    FormatSpecifier parseConversion()
    {
        take(1);
        FormatSpecifier conversion{.flags = std::string(takeAnyOf("-+ #0"))};
        conversion.width = parseWidth();
        if (m_rest.starts_with('.')) {
            take(1);
            conversion.precision = parseWidth();
        }
        conversion.length = takeAnyOf("hlLjzt");
        conversion.letter = m_rest.empty() ? '\0' : take(1)[0];
        return conversion;
    }

    std::string convertText(const FormatSpecifier &conversion)
    {
        const std::uint64_t address = argument(8);
        const auto text =
            address == 0
                ? "(null)"
                : readText(m_read, address, conversion.precision < 0 ? widestField : conversion.precision);
        if (!text) {
            m_printed.problem = "a string that runs out of its buffer";
        }
        return conversion.apply("s", text.value_or("").c_str());
    }

    /// Nothing for what is no conversion, which is then printed as it stands.
    std::optional<std::string> convert(const FormatSpecifier &conversion)
    {
        const std::string letter(1, conversion.letter);
        if (contains("diuoxX", letter)) {
            return conversion.isWide()
                       ? conversion.apply("ll" + letter, static_cast<unsigned long long>(argument(8)))
                       : conversion.apply(
                             std::string(conversion.length.substr(0, conversion.length == "hh" ? 2 : 1))
                                 + letter,
                             static_cast<unsigned>(argument(4)));
        }
        if (contains("fFeEgGaA", letter)) {
            return conversion.apply(letter, std::bit_cast<double>(argument(8)));
        }
        switch (conversion.letter) {
        case 'c':
            return conversion.apply(letter, static_cast<int>(argument(4)));
        case 's':
            return convertText(conversion);
        case 'p': {
            const std::uint64_t pointer = argument(8);
            return conversion.apply("s", pointer == 0 ? "(nil)" : fmt::format("{:#x}", pointer).c_str());
        }
        case '%':
            return "%";
        default:
            return std::nullopt;
        }
    }

    const DeviceReader &m_read;
    std::string_view m_rest;
    std::uint64_t m_next;
    PrintedText m_printed;
};

} // namespace

std::optional<std::string> readText(const DeviceReader &read, std::uint64_t address, std::size_t limit)
{
    std::string text;
    while (text.size() < limit) {
        const auto character = read(address + text.size(), 1);
        if (!character) {
            return std::nullopt;
        }
        if (*character == 0) {
            break;
        }
        text += static_cast<char>(*character);
    }
    return text;
}

PrintedText formatPrintf(const DeviceReader &read, std::uint64_t format, std::uint64_t arguments)
{
    if (format == 0) {
        return {.arguments = -1};
    }
    const auto text = readText(read, format, widestField);
    return text ? Formatter(read, *text, arguments).run()
                : PrintedText{.problem = "a format that runs out of its buffer"};
}

} // namespace warpglass::sim
