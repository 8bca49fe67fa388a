#include "core/tools/export/CppSpelling.h"

#include "core/base/Text.h"

#include <QRegularExpression>

#include <algorithm>
#include <cmath>

namespace warpglass::tools {
namespace {

std::string unlike(std::string_view wanted, const std::set<std::string, std::less<>> &taken)
{
    std::string name(wanted);
    std::ranges::replace_if(name, std::not_fn(isNamePart), '_');
    while (taken.contains(name)) {
        name += '_';
    }
    return name;
}

} // namespace

CppSpelling::CppSpelling(std::string_view deviceCode, const Compilation &compilation,
                         const CompileOptions &options)
    : m_code(deviceCode)
    , m_reserved{"argc", "argv"}
{
    std::string_view previous;
    for (const std::string_view name : namesIn(deviceCode)) {
        m_mentioned.emplace(name.substr(0, name.find('.')));
        if (previous == "define" || previous == "struct" || previous == "namespace") {
            m_reserved.emplace(name);
        }
        previous = name;
    }
    for (const std::string &define : options.defines) {
        m_reserved.insert(define.substr(0, define.find('=')));
    }
    for (const KernelInfo &kernel : compilation.kernels) {
        const std::string spelt = entity(kernel.name);
        for (const std::string_view name : namesIn(spelt)) {
            m_reserved.emplace(name);
        }
    }
    for (const VariableInfo &variable : compilation.variables) {
        m_reserved.insert(variable.name);
    }
    m_mentioned.insert(m_reserved.begin(), m_reserved.end());
}

std::string CppSpelling::local(std::string_view wanted) const
{
    return unlike(wanted, m_reserved);
}

std::string CppSpelling::global(std::string_view wanted) const
{
    return unlike(wanted, m_mentioned);
}

std::vector<std::string> CppSpelling::namespaces() const
{
    const QRegularExpression opening(QStringLiteral(R"((?:^|[{};])\s*namespace\s+([\w:]+)\s*(?=\{))"),
                                     QRegularExpression::MultilineOption);
    std::vector<std::string> names;
    for (const QRegularExpressionMatch &match : opening.globalMatch(QString::fromStdString(m_code))) {
        if (const std::string name = match.captured(1).toStdString(); std::ranges::count(names, name) == 0) {
            names.push_back(name);
        }
    }
    return names;
}

bool CppSpelling::isOpen(const Type &type) const
{
    if (type.kind == TypeKind::Array) {
        return isOpen(type.element());
    }
    if (type.kind != TypeKind::Struct) {
        return true;
    }
    std::string name = CppSpelling::type(type);
    name = name.substr(0, name.find('<'));
    name = name.substr(name.rfind(':') + 1);
    const auto has = [this](const std::string &part) { return contains(m_code, part); };
    const bool isClosed =
        has("class " + name) || has(' ' + name + '(') || has("private:") || has("protected:");
    return !isClosed && std::ranges::all_of(type.fields, [this](const Field &field) {
        // The lanes of a vector of fp8 are no members in C++.
        return !field.type.isConst && !isFp8(field.type.scalar) && isOpen(field.type);
    });
}

std::string CppSpelling::type(const Type &type)
{
    std::string name = type.name;
    if (type.kind != TypeKind::Pointer && name.starts_with("const ")) {
        name.erase(0, std::string_view("const ").size());
    }
    for (const std::string_view part : {"volatile ", "(anonymous namespace)::", "__restrict__"}) {
        eraseAll(name, part);
    }
    // A number's typedef may belong to a class or a template, where the host code cannot name it.
    const bool isNumber = type.kind == TypeKind::Scalar && type.enumerators.empty();
    const bool isBuiltIn =
        name == "char" || name == "long" || name == "unsigned long" || name.ends_with("_t");
    return isNumber && !isBuiltIn ? std::string(nameOf(type.scalar)) : name;
}

std::string CppSpelling::literal(ScalarKind kind, const std::byte *bytes)
{
    const double number = loadNumber(kind, bytes);
    if (!std::isfinite(number)) {
        return std::isnan(number) ? "NAN" : fmt::format("{}INFINITY", number < 0 ? "-" : "");
    }
    if (!isFloating(kind)) {
        const std::string digits = formatScalar(kind, bytes);
        return digits == "-9223372036854775808"
                   ? "LLONG_MIN"
                   : digits + (number >= 0x1p63 && kind == ScalarKind::UInt64 ? "ULL" : "");
    }
    const bool isDouble = kind == ScalarKind::Double;
    const std::string digits =
        isDouble ? fmt::format("{}", number) : fmt::format("{}", static_cast<float>(number));
    return fmt::format("{}{}{}", digits, digits.find_first_of(".e") == std::string::npos ? ".0" : "",
                       isDouble ? "" : "f");
}

std::string CppSpelling::entity(std::string name)
{
    eraseAll(name, "(anonymous namespace)::");
    int open = 0;
    for (std::size_t at = name.size(); name.ends_with(')') && at-- > 0;) {
        open += (name[at] == ')' ? 1 : 0) - (name[at] == '(' ? 1 : 0);
        if (open == 0) {
            return name.substr(0, at);
        }
    }
    return name;
}

void CodeWriter::line(std::string_view text)
{
    constexpr std::size_t indent = 4;
    m_depth -= text.starts_with('}') ? 1 : 0;
    m_text.append(text.empty() ? 0 : m_depth * indent, ' ').append(text).push_back('\n');
    m_depth += text.ends_with('{') ? 1 : 0;
}

void CodeWriter::step(std::string_view comment)
{
    if (!m_text.ends_with("{\n")) {
        line({});
    }
    line("// {}", comment);
}

} // namespace warpglass::tools
