#pragma once

#include <string>
#include <vector>

namespace warpglass::experiment {

/// Keys from the root. A table of an array of tables has its index as a key: {"launch", "0", "grid"}.
using KeyPath = std::vector<std::string>;

/// Changes single values in the text of a valid TOML document, and leaves every other byte alone.
/// TOML libraries lose comments when they write.
class TomlPatch
{
public:
    explicit TomlPatch(std::string text);

    /// `literal` is the value as TOML writes it. A table that it needs is added at the end.
    void set(const KeyPath &path, const std::string &literal);

    /// Removes a value, or a table with all that is in it. Comments stay.
    void remove(const KeyPath &path);

    /// Adds a table to the end of an array of tables.
    void appendTable(const std::string &array);

    /// Turns a single `[table]` into an array of one.
    void makeArray(const std::string &table);

    std::size_t countTables(const std::string &array) const;

    /// Every comment, each on a line of its own.
    std::string comments() const;

    const std::string &text() const { return m_text; }

private:
    void replace(std::size_t start, std::size_t end, const std::string &with);
    void appendHeader(const std::string &header);

    std::string m_text;
    std::string m_lineEnd;
};

/// A text as a TOML string.
std::string tomlString(std::string_view text);

/// Just past the string whose first quote is at `start`.
std::size_t endOfTomlString(std::string_view text, std::size_t start);

} // namespace warpglass::experiment
