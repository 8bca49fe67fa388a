#include "core/data/tables/TableOptions.h"

#include "core/base/Containers.h"
#include "core/base/Text.h"
#include "core/base/Wording.h"
#include "core/data/values/Value.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace warpglass {
namespace {

template <class Meaning>
struct OptionWord
{
    std::string_view text;
    Meaning meaning;
};

constexpr auto separatorWords = std::to_array<OptionWord<Separator>>({{"comma", Separator::Comma},
                                                                      {"semicolon", Separator::Semicolon},
                                                                      {"tab", Separator::Tab},
                                                                      {"bar", Separator::Bar},
                                                                      {"space", Separator::Space},
                                                                      {"none", Separator::None}});
constexpr auto decimalWords =
    std::to_array<OptionWord<DecimalSign>>({{"point", DecimalSign::Point}, {"comma", DecimalSign::Comma}});
constexpr auto answerWords = std::to_array<OptionWord<bool>>({{"yes", true}, {"no", false}});

tl::unexpected<Error> refuse(const Value &option, std::string_view allowed)
{
    return fail(ErrorCode::BadArgument, fmt::format("{} cannot be {}.", option.key, quotedText(option.text)),
                fmt::format("Write one of: {}.", allowed));
}

template <class Meaning, std::size_t Count>
Result<> readWord(const Value &option, const std::array<OptionWord<Meaning>, Count> &words,
                  std::optional<Meaning> &setting)
{
    if (const auto *word = findBy(words, option.text, &OptionWord<Meaning>::text)) {
        setting = word->meaning;
        return {};
    }
    return refuse(option, listText(mapped(words, [](const auto &each) { return std::string(each.text); })));
}

Result<> readHeader(const Value &option, std::optional<std::size_t> &header)
{
    if (std::optional<bool> answer; readWord(option, answerWords, answer)) {
        header = *answer ? 1 : 0;
        return {};
    }
    const auto rows = parseNumber<std::size_t>(option.text);
    if (!rows || *rows > maxHeaderRows) {
        return refuse(option,
                      fmt::format("yes, no, or a number of rows up to {}", groupedText(maxHeaderRows)));
    }
    header = rows;
    return {};
}

Result<> readOption(const Value &option, TableOptions &options)
{
    if (option.key == "header") {
        return readHeader(option, options.header);
    }
    if (option.key == "separator") {
        return readWord(option, separatorWords, options.separator);
    }
    if (option.key == "decimal") {
        return readWord(option, decimalWords, options.decimal);
    }
    if (option.key == "labels") {
        return readWord(option, answerWords, options.labels);
    }
    return fail(
        ErrorCode::BadArgument,
        fmt::format("table has no option {}.", quotedText(option.key.empty() ? option.text : option.key)),
        "Write table(@FILE, header=1, separator=semicolon, decimal=comma, labels=no), or any part of it.");
}

} // namespace

std::string wordFor(Separator separator)
{
    const auto *word = findBy(separatorWords, separator, &OptionWord<Separator>::meaning);
    return word ? std::string(word->text) : std::string(1, static_cast<char>(separator));
}

std::string_view wordFor(DecimalSign sign)
{
    return std::ranges::find(decimalWords, sign, &OptionWord<DecimalSign>::meaning)->text;
}

Result<TableOptions> tableOptionsOf(const Value &file)
{
    TableOptions options;
    for (const Value &option : file.items) {
        WARPGLASS_TRY(readOption(option, options));
    }
    return options;
}

std::string fileValueText(std::string_view path, const TableOptions &options)
{
    if (options == TableOptions()) {
        return fmt::format("@{}", path);
    }
    std::string text = "table(@" + nestedPathText(path);
    if (options.header) {
        text += fmt::format(", header={}", *options.header);
    }
    if (options.separator) {
        text += ", separator=" + wordFor(*options.separator);
    }
    if (options.decimal) {
        text += fmt::format(", decimal={}", wordFor(*options.decimal));
    }
    if (options.labels) {
        text += *options.labels ? ", labels=yes" : ", labels=no";
    }
    return text + ')';
}

} // namespace warpglass
