#pragma once

#include "core/experiment/Experiment.h"

#include <toml++/toml.h>

#include <functional>

namespace warpglass::experiment {

/// Errors name the path, the line and the column.
Result<toml::table> parseToml(std::string_view text, const std::string &path);

/// What the readers of TOML formats share. It reads on after a mistake, and keeps the first.
class TomlReader
{
protected:
    using Node = const toml::node &;
    using Name = const std::string &;
    using Reader = std::function<void(Node)>;
    using KeyReader = std::pair<std::string, Reader>;

    explicit TomlReader(std::string path)
        : m_path(std::move(path))
    {}

    const std::string &path() const { return m_path; }

    /// The one being read.
    const std::string &key() const { return m_key; }

    template <class T>
    Result<T> unlessMistaken(T value) const
    {
        return m_mistake ? fail(*m_mistake) : Result<T>(std::move(value));
    }

    void complain(const toml::source_region &place, const std::string &cause, const std::string &hint = {});
    void expected(Node node, std::string_view what);

    /// Call it first, so that a newer file is refused for its version and not for a key.
    void checkVersion(const toml::table &root, int newest);

    template <class T>
    T as(Node node, std::string_view what)
    {
        const std::optional<T> value = std::is_same_v<T, double> ? node.value<T>() : node.value_exact<T>();
        if (!value) {
            expected(node, what);
        }
        return value.value_or(T());
    }

    std::string stringOf(Node node) { return as<std::string>(node, "a text in quotes"); }
    bool flagOf(Node node) { return as<bool>(node, "true or false"); }
    int countOf(Node node);
    double toleranceOf(Node node);

    /// One value stands for a list of one.
    static std::vector<std::string> listOf(Node node, const std::function<std::string(Node)> &textOf);
    std::vector<std::string> stringsOf(Node node);

    /// TOML's numbers, lists and tables become the same in the syntax of values. A string is already in it.
    std::string valueOf(Node node);
    std::string extentsOf(Node node);
    ValueTexts valuesOf(Node table);

    /// Reads a table whose keys are the user's own names.
    Reader byName(const std::function<void(Name, Node)> &read);

    /// Reads one table, or each of an array of at most `most`.
    Reader eachTable(std::size_t most, const Reader &read);

    /// Reads a table that may have these keys and no others.
    void readKeys(Node table, const std::vector<KeyReader> &readers);

private:
    void forEachKey(Node node, const std::function<void(const toml::key &, Node)> &read);

    std::string m_path;
    std::string m_key;
    std::optional<Error> m_mistake;
};

} // namespace warpglass::experiment
