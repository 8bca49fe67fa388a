#pragma once

#include "core/model/Column.h"
#include "core/model/Compilation.h"

#include <fmt/format.h>

#include <set>

namespace warpglass::tools {

/// How the host code writes names, types and values so that they go with the user's device code.
class CppSpelling
{
public:
    CppSpelling(std::string_view deviceCode, const Compilation &compilation, const CompileOptions &options);

    /// A name for a local variable that no macro, kernel or variable of the user's has.
    std::string local(std::string_view wanted) const;

    /// A name for a function, a macro or a table that the device code does not mention at all.
    std::string global(std::string_view wanted) const;

    bool mentions(std::string_view name) const { return m_mentioned.contains(name); }

    /// The namespaces that the device code opens, in order. A struct's name does not say which it is in.
    std::vector<std::string> namespaces() const;

    /// Whether host code can make a struct with `{}` and set its fields by name.
    bool isOpen(const Type &type) const;

    /// "float", "physics::Body" or "float *", without const.
    static std::string type(const Type &type);

    /// "1.5f", "7", "true".
    static std::string literal(ScalarKind kind, const std::byte *bytes);

    /// A kernel or a variable, without parameters and anonymous namespaces.
    static std::string entity(std::string name);

private:
    std::string m_code;
    std::set<std::string, std::less<>> m_mentioned;
    std::set<std::string, std::less<>> m_reserved;
};

/// Lines of C++, indented by their braces.
class CodeWriter
{
public:
    void line(std::string_view text);

    template <class First, class... Rest>
    void line(fmt::format_string<First, Rest...> format, First &&first, Rest &&...rest)
    {
        line(fmt::format(format, std::forward<First>(first), std::forward<Rest>(rest)...));
    }

    /// A blank line, and a comment on what follows.
    void step(std::string_view comment);

    const std::string &text() const { return m_text; }

private:
    std::string m_text;
    std::size_t m_depth = 0;
};

} // namespace warpglass::tools
