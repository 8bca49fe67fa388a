#include "core/experiment/files/TomlReader.h"

#include "core/base/Containers.h"
#include "core/base/Text.h"
#include "core/base/Wording.h"
#include "core/data/values/Value.h"
#include "core/experiment/files/TomlPatch.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace warpglass::experiment {
namespace {

/// The parser limits how deep values nest, but recurses without a limit on keys like a.a.a.a, and those in an
/// inline table add to the key of the table. Dots in strings and comments do not count.
bool hasEndlessKey(std::string_view text)
{
    constexpr int maxDots = 8 * maxValueDepth;
    std::vector<int> dotsAtBrackets{0};
    int dots = 0;
    for (std::size_t at = 0; at < text.size() && dots <= maxDots; ++at) {
        switch (text[at]) {
        case '"':
        case '\'':
            at = endOfTomlString(text, at) - 1;
            break;
        case '#':
            at = std::min(text.find('\n', at), text.size()) - 1;
            break;
        case '.':
            ++dots;
            break;
        case '[':
        case '{':
            dotsAtBrackets.push_back(dots);
            break;
        case ']':
        case '}':
            dotsAtBrackets.resize(std::max<std::size_t>(dotsAtBrackets.size() - 1, 1));
            break;
        case ',':
        case '\n':
            dots = dotsAtBrackets.back();
            break;
        default:
            break;
        }
    }
    return dots > maxDots;
}

} // namespace

Result<toml::table> parseToml(std::string_view text, const std::string &path)
{
    if (hasEndlessKey(text)) {
        return fail(ErrorCode::BadFile, fmt::format("{}: A key is nested too deeply.", path));
    }
    try {
        return toml::parse(text);
    } catch (const toml::parse_error &error) {
        const toml::source_position place = error.source().begin;
        return fail(
            ErrorCode::BadFile,
            fmt::format("{}, line {}, column {}: {}.", path, place.line, place.column, error.description()),
            "Fills and formulas go in quotes, as in x = \"iota(8)\".");
    }
}

void TomlReader::complain(const toml::source_region &place, const std::string &cause, const std::string &hint)
{
    if (!m_mistake) {
        m_mistake = {ErrorCode::BadFile, fmt::format("{}, line {}: {}", m_path, place.begin.line, cause),
                     hint};
    }
}

void TomlReader::expected(Node node, std::string_view what)
{
    complain(node.source(), fmt::format("{} must be {}.", quotedText(m_key), what));
}

int TomlReader::countOf(Node node)
{
    constexpr std::string_view what = "a whole number from 1 up";
    const auto count = as<std::int64_t>(node, what);
    if (count < 1 || count > std::numeric_limits<int>::max()) {
        expected(node, what);
    }
    return static_cast<int>(count);
}

double TomlReader::toleranceOf(Node node)
{
    constexpr std::string_view what = "a number from 0 up";
    const auto tolerance = as<double>(node, what);
    if (tolerance < 0 || !std::isfinite(tolerance)) {
        expected(node, what);
    }
    return tolerance;
}

std::vector<std::string> TomlReader::listOf(Node node, const std::function<std::string(Node)> &textOf)
{
    return node.is_array() ? mapped(*node.as_array(), textOf) : std::vector{textOf(node)};
}

std::string TomlReader::valueOf(Node node)
{
    switch (node.type()) {
    case toml::node_type::integer:
        return std::to_string(node.as_integer()->get());
    case toml::node_type::floating_point:
        return fmt::format("{}", node.as_floating_point()->get());
    case toml::node_type::boolean:
        return node.as_boolean()->get() ? "true" : "false";
    case toml::node_type::array:
        return fmt::format("[{}]", extentsOf(node));
    case toml::node_type::table: {
        std::vector<std::string> fields;
        for (const auto &[key, field] : *node.as_table()) {
            fields.push_back(fmt::format("{}={}", key.str(), valueOf(field)));
        }
        return fmt::format("{{{}}}", fmt::join(fields, ", "));
    }
    default:
        return stringOf(node);
    }
}

std::string TomlReader::extentsOf(Node node)
{
    return fmt::format("{}", fmt::join(listOf(node, [this](Node item) { return valueOf(item); }), ", "));
}

void TomlReader::forEachKey(Node node, const std::function<void(const toml::key &, Node)> &read)
{
    if (!node.is_table()) {
        expected(node, "a table");
        return;
    }
    for (const auto &[key, value] : *node.as_table()) {
        m_key = key.str();
        read(key, value);
    }
}

TomlReader::Reader TomlReader::byName(const std::function<void(Name, Node)> &read)
{
    return [this, read](Node table) {
        forEachKey(table, [&read](const toml::key &key, Node node) { read(std::string(key.str()), node); });
    };
}

TomlReader::Reader TomlReader::eachTable(std::size_t most, const Reader &read)
{
    return [this, most, read](Node node) {
        if (!node.is_array()) {
            read(node);
        } else if (node.as_array()->size() > most) {
            expected(node, fmt::format("given at most {} times", groupedText(most)));
        } else {
            std::ranges::for_each(*node.as_array(), read);
        }
    };
}

void TomlReader::readKeys(Node table, const std::vector<KeyReader> &readers)
{
    forEachKey(table, [&](const toml::key &key, Node node) {
        if (const KeyReader *known = findBy(readers, key.str(), &KeyReader::first)) {
            known->second(node);
            return;
        }
        complain(key.source(), fmt::format("The key {} is unknown.", quotedText(key.str())),
                 fmt::format("The keys here are: {}.", listText(mapped(readers, &KeyReader::first))));
    });
}

ValueTexts TomlReader::valuesOf(Node table)
{
    ValueTexts values;
    byName([&](Name name, Node node) { values[name] = valueOf(node); })(table);
    return values;
}

std::vector<std::string> TomlReader::stringsOf(Node node)
{
    return listOf(node, [this](Node item) { return stringOf(item); });
}

void TomlReader::checkVersion(const toml::table &root, int newest)
{
    const toml::node *node = root.get("version");
    m_key = "version";
    if (const int version = node ? countOf(*node) : newest; version > newest) {
        complain(node->source(),
                 fmt::format("The file is of version {}, but this Warpglass reads up to version {}.", version,
                             newest),
                 "Install a newer Warpglass.");
    }
}

} // namespace warpglass::experiment
