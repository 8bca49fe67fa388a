#include "core/data/tables/CellKinds.h"

#include "core/base/Text.h"
#include "core/formula/WideNumber.h"

#include <QRegularExpression>

#include <algorithm>

namespace warpglass {
namespace {

/// No name, unit or error is longer.
constexpr std::size_t longestExamined = 200;

QString qtTextOf(std::string_view text)
{
    return QString::fromUtf8(text.substr(0, longestExamined));
}

bool matches(const QRegularExpression &pattern, std::string_view text)
{
    return pattern.match(qtTextOf(text)).hasMatch();
}

/// "#REF!", "#¿NOMBRE?", "#N/A", "#NV".
bool isSpreadsheetError(std::string_view word)
{
    const QString text = qtTextOf(word);
    return word.ends_with('!') || word.ends_with('?') || word == "#Error"
           || (text.isUpper() && !text.isLower() && !isDigit(word[1]));
}

} // namespace

std::string withPlainMinus(std::string_view cell)
{
    for (const std::string_view minus : {"−", "–"}) {
        if (cell.starts_with(minus)) {
            return '-' + std::string(cell.substr(minus.size()));
        }
    }
    return std::string(cell);
}

bool isNumber(std::string_view cell)
{
    std::string text = withPlainMinus(cell);
    std::ranges::replace(text, ',', '.');
    return WideNumber::parse(text).has_value();
}

bool isWholeNumber(std::string_view cell)
{
    cell.remove_prefix(cell.starts_with('-') || cell.starts_with('+') ? 1 : 0);
    return !cell.empty() && std::ranges::all_of(cell, isDigit);
}

bool isMeantAsNumber(std::string_view cell)
{
    // "2024 results" is a title, and "0xface" is not.
    static const QRegularExpression number(
        R"(^[-+.,'($€£−–]*(0x|\p{Nd}(?!.*[a-z]{4}))|^[-+−–]?(nan(\(\w*\))?|inf|infinity|true|false|na|n/a|null|none|\?)$)",
        QRegularExpression::CaseInsensitiveOption);
    return !cell.empty() && (isWholeNumber(cell) || matches(number, cell));
}

bool mayBeValue(std::string_view cell)
{
    static const QRegularExpression value(
        // No letter at all, or a digit before the first.
        R"(^\P{L}*$|^\P{L}*\p{Nd})"
        // A word for a missing value or for a truth, perhaps in brackets.
        R"(|^\W*(n[./]?[ad]|nat|nan[qs]?|inf|null|none|nil|missing|undefined|unknown|invalid|err(or)?(:\d+)?|k\.a|wahr|falsch|vrai|faux)\W*$)"
        // A word before a fraction or an amount: "ca. 5", "EUR 1.50", "R$ 5", "np.float64(3)".
        R"(|^\S*[^\p{L}\d]\d*[.,]\d+\)?$|^\S*(\p{L}\. ?|[\p{Sc}<>≤≥~≈=] ?|\()-?\d+([.,]\d+)?\)?$|^\S+ -?\d+[.,]\d+$|^[lOo][.,]\d|^\\N$)",
        QRegularExpression::CaseInsensitiveOption | QRegularExpression::UseUnicodePropertiesOption);
    if (cell.empty() || isUnit(cell)) {
        return isMeantAsNumber(cell);
    }
    return isMeantAsNumber(cell) || (cell.starts_with('#') && !isComment(cell)) || matches(value, cell);
}

bool isUnit(std::string_view cell)
{
    static const QString one =
        "([pnuµμmchkMGT]?(m|s|g|A|K|V|W|J|N|Pa|Hz|C|F|H|T|L|l|B|eV|Wh|mol|bar|rad|Ω|[oO]hm)"
        R"(|°[CF]?|%|deg|sec|min|h|dB|px|rpm|ppm)(\^?-?[1-3]|[²³])?)";
    static const QRegularExpression unit(
        QString(R"(^%1([/*·]%1)*$|^[(\[](1/)?[\p{Ll}°%][^)\]]*[)\]]$|^[(\[]%1([/*·]%1)*[)\]]$)").arg(one));
    static const QRegularExpression missing(R"(^.(n/?a|nan|null|none|missing|empty|blank|error).$)");
    return matches(unit, cell) && !matches(missing, cell);
}

std::string_view withoutUnit(std::string_view name)
{
    const std::size_t open = name.find_last_of("([");
    const bool hasUnit = (name.ends_with(')') || name.ends_with(']')) && open != std::string_view::npos
                         && open > 0 && !isWholeNumber(name.substr(open + 1, name.size() - open - 2));
    return hasUnit ? trimmed(name.substr(0, open)) : name;
}

bool isComment(std::string_view text)
{
    text = trimmed(text);
    const std::string_view word = text.substr(0, text.find_first_of(" \t,;|"));
    const std::string_view rest = text.substr(word.size());
    const std::string_view next = trimmed(rest).substr(0, trimmed(rest).find_first_of(" \t,;|"));
    const bool wordFollows =
        !next.empty() && isSpace(rest.front()) && !isMeantAsNumber(next) && next[0] != '#';
    if (word == "#") {
        return rest.empty() || isSpace(rest.front());
    }
    if (word.find_first_not_of('#') == std::string_view::npos) {
        return wordFollows;
    }
    return !isSpreadsheetError(word) || (wordFollows && rest.front() == ' ' && !qtTextOf(next).isUpper());
}

} // namespace warpglass
