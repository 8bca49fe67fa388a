#include "core/experiment/files/TomlPatch.h"

#include "core/base/Text.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <span>

namespace warpglass::experiment {
namespace {

bool isBareKeyPart(char letter)
{
    return isNamePart(letter) || letter == '-';
}

bool startsWith(const KeyPath &path, const KeyPath &prefix)
{
    return path.size() >= prefix.size() && std::equal(prefix.begin(), prefix.end(), path.begin());
}

std::string dottedKey(std::span<const std::string> keys)
{
    std::string text;
    for (const std::string &key : keys) {
        const bool isBare = !key.empty() && std::ranges::all_of(key, isBareKeyPart);
        text += (text.empty() ? "" : ".") + (isBare ? key : tomlString(key));
    }
    return text;
}

/// A `key = value` or a `[header]`, by its bytes.
struct Statement
{
    KeyPath path;
    std::size_t start = 0;
    std::size_t valueStart = 0; ///< 0 for a header.
    std::size_t end = 0;
    bool isInline = false; ///< It stands between braces.
};

/// A table that keys can be added to.
struct Container
{
    KeyPath path;
    std::size_t end = 0; ///< After its last value, or the line of that.
    bool isInline = false;
    bool isEmpty = true;
};

/// Finds where things are in a document that is known to be valid.
class TomlLayout
{
public:
    explicit TomlLayout(std::string_view text)
        : m_text(text)
    {
        containers.emplace_back();
        std::size_t section = 0;
        for (skipBlanks(); m_at < m_text.size(); skipBlanks()) {
            if (peek() == '[') {
                section = containers.size();
                scanHeader();
            } else {
                scanEntry(containers[section].path, false);
            }
            containers[section].end = std::min(m_text.find('\n', m_at), m_text.size() - 1) + 1;
        }
    }

    std::vector<Statement> statements;
    std::vector<Container> containers;
    std::vector<std::string_view> comments;

private:
    char take() { return m_at < m_text.size() ? m_text[m_at++] : '\0'; }
    char peek() const { return m_at < m_text.size() ? m_text[m_at] : '\0'; }

    void skipBlanks()
    {
        while (isSpace(peek()) || peek() == '#') {
            const std::size_t start = m_at++;
            if (m_text[start] == '#') {
                m_at = std::min(m_text.find_first_of("\r\n", start), m_text.size());
                comments.push_back(m_text.substr(start, m_at - start));
            }
        }
    }

    void skipString() { m_at = endOfTomlString(m_text, m_at); }

    /// Reads a dotted key, and the `=` or `]` after it.
    KeyPath scanKey(KeyPath path)
    {
        do {
            skipBlanks();
            const std::size_t start = m_at;
            const bool isQuoted = peek() == '"' || peek() == '\'';
            if (isQuoted) {
                skipString();
            }
            while (isBareKeyPart(peek())) {
                ++m_at;
            }
            path.emplace_back(isQuoted ? m_text.substr(start + 1, m_at - start - 2)
                                       : m_text.substr(start, m_at - start));
            skipBlanks();
        } while (take() == '.');
        return path;
    }

    void scanHeader()
    {
        const std::size_t start = m_at++;
        const bool isArray = peek() == '[';
        m_at += isArray ? 1 : 0;
        KeyPath path = scanKey({});
        m_at += isArray ? 1 : 0;
        if (isArray) {
            ++m_arrayLengths[path.front()];
        }
        if (const auto length = m_arrayLengths.find(path.front()); length != m_arrayLengths.end()) {
            path.insert(path.begin() + 1, std::to_string(length->second - 1));
        }
        statements.push_back({path, start, 0, m_at});
        containers.push_back({path});
    }

    void scanEntry(const KeyPath &table, bool isInline)
    {
        Statement entry{.start = m_at, .isInline = isInline};
        entry.path = scanKey(table);
        skipBlanks();
        entry.valueStart = m_at;
        scanValue(entry.path);
        entry.end = m_at;
        statements.push_back(std::move(entry));
    }

    void scanValue(const KeyPath &path)
    {
        if (peek() == '"' || peek() == '\'') {
            skipString();
        } else if (peek() == '[' || peek() == '{') {
            scanGroup(path);
        } else {
            m_at = std::min(m_text.find_first_of(" \t\r\n,]}#", m_at + 1), m_text.size());
        }
    }

    void scanGroup(const KeyPath &path)
    {
        const bool isTable = m_text[m_at++] == '{';
        Container table{path, m_at, true};
        KeyPath itemPath = path;
        itemPath.emplace_back();
        std::size_t index = 0;
        for (skipBlanks(); m_at < m_text.size() && peek() != ']' && peek() != '}'; skipBlanks()) {
            if (peek() == ',') {
                ++m_at;
            } else if (isTable) {
                scanEntry(path, true);
                table = {path, m_at, true, false};
            } else {
                itemPath.back() = std::to_string(index++);
                scanValue(itemPath);
            }
        }
        ++m_at;
        if (isTable) {
            containers.push_back(table);
        }
    }

    std::string_view m_text;
    std::size_t m_at = 0;
    std::map<std::string, std::size_t> m_arrayLengths;
};

/// A statement's bytes, with the comma or the line that would be left over without it.
std::pair<std::size_t, std::size_t> extentToRemove(std::string_view text, const Statement &statement)
{
    const std::size_t after = std::min(text.find_first_not_of(" \t\r", statement.end), text.size() - 1);
    const std::size_t before =
        statement.start == 0 ? std::string_view::npos : text.find_last_not_of(" \t", statement.start - 1);
    if (!statement.isInline) {
        return text[after] == '\n' ? std::pair(before + 1, after + 1) : std::pair(statement.start, after);
    }
    if (text[after] == ',') {
        return {before + 1, after + 1};
    }
    return {text[before] == ',' ? before : before + 1, statement.end};
}

} // namespace

TomlPatch::TomlPatch(std::string text)
    : m_text(std::move(text))
    , m_lineEnd(contains(m_text, "\r\n") ? "\r\n" : "\n")
{
    if (!m_text.empty() && !m_text.ends_with('\n')) {
        m_text += m_lineEnd;
    }
}

void TomlPatch::set(const KeyPath &path, const std::string &literal)
{
    for (const Statement &statement : TomlLayout(m_text).statements) {
        if (statement.path == path && statement.valueStart > 0) {
            replace(statement.valueStart, statement.end, literal);
            return;
        }
    }
    remove(path);
    const TomlLayout layout(m_text);
    Container nearest = layout.containers.front();
    for (const Container &container : layout.containers) {
        if (startsWith(path, container.path) && container.path.size() > nearest.path.size()) {
            nearest = container;
        }
    }
    const KeyPath table(path.begin(), path.end() - 1);
    const auto isDottedInto = [&](const Statement &statement) {
        return statement.end <= nearest.end && statement.path.front() == path.front();
    };
    if (nearest.path.empty() && !table.empty() && std::ranges::none_of(layout.statements, isDottedInto)) {
        appendHeader(fmt::format("[{}]", dottedKey(table)));
        nearest = {table, m_text.size()};
    }
    const std::string entry =
        fmt::format("{} = {}", dottedKey(std::span(path).subspan(nearest.path.size())), literal);
    replace(nearest.end, nearest.end,
            nearest.isInline ? (nearest.isEmpty ? " " : ", ") + entry : entry + '\n');
}

void TomlPatch::remove(const KeyPath &path)
{
    // From the end, so that what is still to go keeps its path and its place.
    std::vector<Statement> statements = TomlLayout(m_text).statements;
    std::size_t removedFrom = m_text.size();
    for (const Statement &statement : statements | std::views::reverse) {
        if (startsWith(statement.path, path) && statement.start < removedFrom) {
            const auto [start, end] = extentToRemove(m_text, statement);
            replace(start, end, {});
            removedFrom = start;
        }
    }
}

void TomlPatch::appendTable(const std::string &array)
{
    appendHeader(fmt::format("[[{}]]", array));
}

void TomlPatch::makeArray(const std::string &table)
{
    for (const Statement &statement : TomlLayout(m_text).statements) {
        if (statement.path == KeyPath{table} && statement.valueStart == 0) {
            replace(statement.start, statement.end, fmt::format("[[{}]]", table));
        }
    }
}

std::size_t TomlPatch::countTables(const std::string &array) const
{
    return std::ranges::count_if(TomlLayout(m_text).containers, [&array](const Container &container) {
        return container.path.size() == 2 && container.path.front() == array;
    });
}

std::string TomlPatch::comments() const
{
    std::string lines;
    for (const std::string_view comment : TomlLayout(m_text).comments) {
        lines.append(comment).append(m_lineEnd);
    }
    return lines;
}

void TomlPatch::replace(std::size_t start, std::size_t end, const std::string &with)
{
    std::string lines;
    for (const char letter : with) {
        lines += letter == '\n' ? m_lineEnd : std::string(1, letter);
    }
    m_text.replace(start, end - start, lines);
}

void TomlPatch::appendHeader(const std::string &header)
{
    const bool isSetApart = m_text.empty() || m_text.ends_with(m_lineEnd + m_lineEnd);
    replace(m_text.size(), m_text.size(), fmt::format("{}{}\n", isSetApart ? "" : "\n", header));
}

std::size_t endOfTomlString(std::string_view text, std::size_t start)
{
    const char quote = text[start];
    const std::string triple(3, quote);
    const std::string closer = text.substr(start).starts_with(triple) ? triple : std::string(1, quote);
    std::size_t at = start + closer.size();
    while (at < text.size() && !text.substr(at).starts_with(closer)) {
        at += quote == '"' && text[at] == '\\' ? 2 : 1;
    }
    return std::min(text.find_first_not_of(quote, at), text.size());
}

std::string tomlString(std::string_view text)
{
    constexpr char deleteCode = 0x7f;
    std::string quoted = "\"";
    for (const char letter : text) {
        if (letter == '"' || letter == '\\') {
            quoted += {'\\', letter};
        } else if (static_cast<unsigned char>(letter) < ' ' || letter == deleteCode) {
            quoted += fmt::format("\\u{:04x}", static_cast<int>(letter));
        } else {
            quoted += letter;
        }
    }
    return quoted + '"';
}

} // namespace warpglass::experiment
