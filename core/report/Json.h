#pragma once

#include "core/report/DeviceJson.h"
#include "core/report/Report.h"

#include <nlohmann/json.hpp>

/// What sections of the JSON report have in common.
namespace warpglass {

template <class Range, class Convert>
Json listOf(const Range &range, Convert convert)
{
    Json list = Json::array();
    for (const auto &item : range) {
        list.push_back(convert(item));
    }
    return list;
}

template <class T, class Convert = std::identity>
Json orNull(const std::optional<T> &value, Convert convert = {})
{
    return value ? Json(convert(*value)) : Json();
}

template <class Triple>
Json tripleJson(Triple triple)
{
    return {triple.x, triple.y, triple.z};
}

/// Indented, and with a newline. Bytes that are not UTF-8, which a kernel may print, are replaced.
inline std::string documentText(const Json &json)
{
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

/// A section that adds `keys` to the top-level object.
inline ReportSection sectionWith(std::string text, Json keys)
{
    return {std::move(text), [keys = std::move(keys)](Json &report) { report.update(keys); }};
}

/// The keys `file` and `line`, and then those of `more`. An unknown place has no file, and line 0.
Json locationJson(const SourceLocation &location, const std::string &sourceName, const Json &more);

Json findingJson(const Finding &finding, const std::string &sourceName);
Json occupancyJson(const Occupancy &occupancy);
Json countsJson(const Counts &counts);

} // namespace warpglass
