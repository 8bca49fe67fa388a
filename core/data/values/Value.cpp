#include "core/data/values/Value.h"

#include "core/base/Containers.h"
#include "core/base/Wording.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpglass {
namespace {

constexpr std::size_t maxNamedFields = 1024;
constexpr std::size_t maxKeyLength = 1024;
constexpr std::array<std::string_view, 5> fillNames{"zeros", "empty", "iota", "random", "fill"};

constexpr std::string_view pathEnders = ",]})";

std::string_view leadingName(std::string_view text)
{
    return {text.begin(), std::ranges::find_if_not(text, isNamePart)};
}

/// "zeros" in "zeros(4)". Empty unless the text begins as a call does.
std::string_view calledName(std::string_view text)
{
    const std::string_view name = leadingName(text);
    return trimmed(text.substr(name.size())).starts_with('(') ? name : "";
}

bool startsFill(std::string_view text)
{
    return std::ranges::count(fillNames, calledName(text)) > 0;
}

bool startsView(std::string_view text)
{
    return std::ranges::count(viewNames, calledName(text)) > 0;
}

void splitArrayName(Value &file)
{
    constexpr std::string_view marker = ".npz:";
    if (const std::size_t at = lowered(file.head).rfind(marker); at != std::string::npos) {
        file.array = file.head.substr(at + marker.size());
        file.head = file.head.substr(0, at + marker.size() - 1);
    }
}

/// A name with the bases that qualify it, as a hidden field has: "Base::x" or "Base<int>::x".
std::string_view leadingKey(std::string_view text)
{
    const std::string_view name = leadingName(text);
    if (name.empty() || text.substr(name.size(), 1).find_first_of("<:") != 0) {
        return name;
    }
    std::size_t end = name.size();
    for (int open = 0; end < text.size() && (open > 0 || text[end] == '<'); ++end) {
        open += (text[end] == '<' ? 1 : 0) - (text[end] == '>' ? 1 : 0);
    }
    if (!text.substr(end).starts_with("::")) {
        return name;
    }
    return text.substr(0, end + 2 + leadingKey(text.substr(end + 2)).size());
}

/// "1 -2" is a list that lacks a comma more often than it is a subtraction.
bool lacksComma(std::string_view word)
{
    const std::size_t sign = word.find(" -");
    return sign != std::string_view::npos && sign + 2 < word.size() && isDigit(word[sign + 2])
           && word.find_last_of("+-*/%^<>=?:(,", sign) != word.find_last_not_of(' ', sign)
           && namesIn(word).empty();
}

class ValueParser
{
public:
    explicit ValueParser(std::string_view text)
        : m_rest(trimmed(text))
    {}

    Result<Value> parse(int depth)
    {
        if (depth > maxValueDepth) {
            return fail(ErrorCode::BadArgument,
                        fmt::format("The value is nested more than {} deep.", maxValueDepth));
        }
        skip(0);
        const std::string_view start = m_rest;
        Value value;
        WARPGLASS_TRY(parseInto(value, depth));
        if (value.kind == Value::Kind::File) {
            splitArrayName(value);
        }
        value.text = trimmed(start.substr(0, start.size() - m_rest.size()));
        return value;
    }

    /// Skips `letter` if it comes next.
    bool take(char letter)
    {
        const bool found = m_rest.starts_with(letter);
        skip(found ? 1 : 0);
        return found;
    }

    Result<> expectEnd() const
    {
        if (m_rest.empty()) {
            return {};
        }
        return fail(
            ErrorCode::BadArgument, fmt::format("{} is left over after the value.", quotedText(m_rest)),
            m_rest.starts_with(',') ? "Write a decimal point, and put a list in square brackets." : "");
    }

private:
    /// Skips some letters, and the spaces after them.
    void skip(std::size_t count)
    {
        m_rest.remove_prefix(count);
        while (!m_rest.empty() && isSpace(m_rest.front())) {
            m_rest.remove_prefix(1);
        }
    }

    Result<> parseInto(Value &value, int depth)
    {
        if (take('[')) {
            value.kind = Value::Kind::List;
            return parseItems(value, ']', depth);
        }
        if (take('{')) {
            value.kind = Value::Kind::Struct;
            return parseItems(value, '}', depth);
        }
        if (take('@')) {
            value.kind = Value::Kind::File;
            return parsePath(value, depth);
        }
        if (calledName(m_rest) == "table") {
            return parseTable(value, depth);
        }
        if (m_rest.starts_with('"')) {
            value.kind = Value::Kind::String;
            return parseQuoted(value);
        }
        if (startsFill(m_rest) || startsView(m_rest)) {
            value.kind = startsFill(m_rest) ? Value::Kind::Fill : Value::Kind::View;
            value.head = leadingName(m_rest);
            skip(m_rest.find('(') + 1);
            return parseItems(value, ')', depth);
        }
        return parseWord();
    }

    Result<> parseItems(Value &value, char closer, int depth)
    {
        while (!take(closer)) {
            if (m_rest.empty()) {
                return fail(ErrorCode::BadArgument, fmt::format("A closing '{}' is missing.", closer));
            }
            const std::string_view key = value.kind == Value::Kind::List ? "" : takeKey();
            auto item = parse(depth + 1);
            WARPGLASS_TRY(item);
            if (value.kind == Value::Kind::List && item->kind == Value::Kind::Word
                && lacksComma(item->text)) {
                return fail(ErrorCode::BadArgument, fmt::format("{} is ambiguous.", quotedText(item->text)),
                            "Put commas between values, or spaces on both sides of a minus.");
            }
            if (!key.empty() && value.items.size() >= maxNamedFields) {
                return fail(ErrorCode::BadArgument,
                            fmt::format("A struct can name at most {}.", countText(maxNamedFields, "field")));
            }
            if (!key.empty() && value.find(key)) {
                return fail(ErrorCode::BadArgument, fmt::format("{} is given twice.", quotedText(key)));
            }
            item->key = key;
            value.items.push_back(std::move(*item));
            if (!take(',') && !m_rest.empty() && !m_rest.starts_with(closer)) {
                return fail(ErrorCode::BadArgument,
                            fmt::format("A comma or '{}' is missing before {}.", closer, quotedText(m_rest)));
            }
        }
        return {};
    }

    /// Takes `x =`, or the same as C and JSON spell it: `.x =`, `"x":`.
    std::string_view takeKey()
    {
        const bool quoted = m_rest.starts_with('"') || m_rest.starts_with('\'');
        const std::size_t start = quoted || m_rest.starts_with('.') ? 1 : 0;
        const std::string_view name = leadingKey(m_rest.substr(start, maxKeyLength));
        const std::size_t sign = m_rest.find_first_not_of(" \t", start + name.size() + (quoted ? 1 : 0));
        const std::string_view signs = m_rest.substr(std::min(sign, m_rest.size()), 2);
        if (name.empty() || !(signs.starts_with('=') || signs.starts_with(':')) || signs == "=="
            || signs == "::") {
            return {};
        }
        skip(sign + 1);
        return name;
    }

    Result<> parseQuoted(Value &value)
    {
        std::size_t end = m_rest.find('"', 1);
        // A file's name may hold quotes, so only one that ends the value closes it.
        while (value.kind == Value::Kind::File && end != std::string_view::npos && !endsValue(end + 1)) {
            end = m_rest.find('"', end + 1);
        }
        if (end == std::string_view::npos) {
            return fail(ErrorCode::BadArgument, "A closing quote is missing.");
        }
        value.head = m_rest.substr(1, end - 1);
        skip(end + 1);
        return {};
    }

    bool endsValue(std::size_t place) const
    {
        const std::string_view after = trimmed(m_rest.substr(place));
        return after.empty() || pathEnders.find(after.front()) != std::string_view::npos;
    }

    Result<> parseTable(Value &value, int depth)
    {
        skip(m_rest.find('(') + 1);
        if (!take('@')) {
            return fail(ErrorCode::BadArgument, "table does not begin with a file.",
                        "Write table(@FILE, header=1).");
        }
        value.kind = Value::Kind::File;
        WARPGLASS_TRY(parsePath(value, depth + 1));
        take(',');
        return parseItems(value, ')', depth);
    }

    Result<> parsePath(Value &value, int depth)
    {
        if (m_rest.starts_with('"')) {
            return parseQuoted(value);
        }
        const std::string_view path =
            m_rest.substr(0, depth == 0 ? m_rest.size() : m_rest.find_first_of(pathEnders));
        value.head = trimmed(path);
        skip(path.size());
        return path.empty() ? fail(ErrorCode::BadArgument, "A file's name is missing after '@'.")
                            : Result<>();
    }

    /// A word ends at a comma or a closing bracket that it did not open.
    Result<> parseWord()
    {
        std::size_t length = 0;
        for (int open = 0; length < m_rest.size(); ++length) {
            const char letter = m_rest[length];
            const bool closes = letter == ')' || letter == ']' || letter == '}';
            if (open == 0 && (closes || letter == ',')) {
                break;
            }
            open += (letter == '(' || letter == '[' ? 1 : 0) - (closes ? 1 : 0);
        }
        if (length == 0) {
            return fail(ErrorCode::BadArgument,
                        m_rest.empty() ? "A value is missing."
                                       : fmt::format("A value is missing before {}.", quotedText(m_rest)));
        }
        skip(length);
        return {};
    }

    std::string_view m_rest;
};

} // namespace

const Value *Value::find(std::string_view wanted) const
{
    return findBy(items, wanted, &Value::key);
}

Result<Value> parseValue(std::string_view text)
{
    if (text.size() > maxValueBytes) {
        return fail(ErrorCode::BadArgument,
                    fmt::format("The value is longer than the limit of {}.", bytesText(maxValueBytes)),
                    "Put it in a file, and give @FILE.");
    }
    ValueParser parser(text);
    auto value = parser.parse(0);
    WARPGLASS_TRY(value);
    WARPGLASS_TRY(parser.expectEnd());
    return value;
}

Result<std::vector<Value>> parseExtents(std::string_view text)
{
    ValueParser parser(text);
    std::vector<Value> extents;
    do {
        auto extent = parser.parse(1);
        WARPGLASS_TRY(extent);
        const bool isGrouped = !extents.empty() && extent->text.size() == 3 && extent->text.starts_with('0');
        if (extent->kind != Value::Kind::Word || extents.size() == 3 || isGrouped) {
            return fail(
                ErrorCode::BadArgument,
                fmt::format("{} is not one to three numbers with commas between them.", quotedText(text)),
                isGrouped ? "Write no thousands separator." : "");
        }
        extents.push_back(std::move(*extent));
    } while (parser.take(','));
    WARPGLASS_TRY(parser.expectEnd());
    return extents;
}

std::string withFilePaths(const std::string &text,
                          const std::function<std::string(std::string_view)> &replace)
{
    std::string result;
    const char *copied = text.data();
    const std::function<void(const Value &)> visit = [&](const Value &value) {
        if (value.kind == Value::Kind::File) {
            const std::string_view before = trimmed({text.data(), value.head.begin()});
            const bool mayNeedQuotes = before != "@" && !before.ends_with('"');
            const std::string_view array(value.head.end(), value.array.empty() ? 0 : value.array.size() + 1);
            const std::string path = replace(value.head).append(array);
            result.append(copied, value.head.begin()).append(mayNeedQuotes ? nestedPathText(path) : path);
            copied = array.end();
        }
        std::ranges::for_each(value.items, visit);
    };
    visit(parseValue(text).value_or(Value()));
    return result.append(copied, text.data() + text.size());
}

std::string nestedPathText(std::string_view path)
{
    return path.find_first_of(pathEnders) == std::string_view::npos ? std::string(path)
                                                                    : fmt::format("\"{}\"", path);
}

std::string_view viewedBuffer(std::string_view text)
{
    const Value view = startsView(trimmed(text)) ? parseValue(text).value_or(Value()) : Value();
    return view.items.empty() ? text : view.items.front().text;
}

std::string withViewedBuffer(std::string_view text, std::string_view buffer)
{
    const std::string_view old = viewedBuffer(text);
    if (old == text) {
        return std::string(buffer);
    }
    return fmt::format("{}{}{}", std::string_view(text.begin(), old.begin()),
                       buffer.starts_with('@') ? '@' + nestedPathText(buffer.substr(1)) : std::string(buffer),
                       std::string_view(old.end(), text.end()));
}

bool readsFile(std::string_view text)
{
    text = trimmed(text);
    return text.starts_with('@') || calledName(text) == "table";
}

bool makesBuffer(std::string_view text)
{
    text = trimmed(text);
    return text.substr(0, 1).find_first_of("[{\"") == 0 || readsFile(text) || startsFill(text);
}

} // namespace warpglass
