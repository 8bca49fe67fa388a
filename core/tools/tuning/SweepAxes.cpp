#include "core/tools/tuning/SweepAxes.h"

#include "core/base/Text.h"
#include "core/base/Wording.h"

#include <fmt/format.h>

#include <QRegularExpression>

#include <algorithm>

namespace warpglass::tools {
namespace {

tl::unexpected<Error> failAsTooMany()
{
    return fail(ErrorCode::BadArgument,
                fmt::format("A sweep may have no more than {} runs.", groupedText(mostSweepPoints)),
                "Take larger steps, or vary fewer things at once.");
}

/// Spaces beside a sign belong to their value, so `16 x 16` and `32 .. 64` are one each. Brackets around the
/// whole list are dropped.
QStringList wordsOf(std::string_view text, AxisKind kind)
{
    QString list = QString::fromStdString(std::string(text)).simplified();
    list.replace(QRegularExpression(R"(^\[(.*)\]$)"), "\\1");
    list.replace(QRegularExpression(R"( ?(\.\.|\*) ?)"), "\\1");
    list.replace(QRegularExpression(R"((\.\.\d+) ?\+ ?)"), "\\1+");
    if (kind == AxisKind::Block) {
        list.replace(QRegularExpression(" ?[xX×] ?"), "x");
    }
    return list.split(QRegularExpression("[,; ]"), Qt::SkipEmptyParts);
}

Result<> appendRange(const QString &word, std::vector<std::string> &values)
{
    const auto match =
        QRegularExpression(R"(^(-?\d{1,12})\.\.(-?\d{1,12})(?:([+*])(\d{1,6}|(?<=\+)\d{7,12}))?$)")
            .match(word);
    const qint64 first = match.captured(1).toLongLong();
    const qint64 last = match.captured(2).toLongLong();
    const qint64 step = match.captured(4).isEmpty() ? 1 : match.captured(4).toLongLong();
    const bool multiplies = match.captured(3) == "*";
    const bool rises = multiplies ? first > 0 && step > 1 : step > 0;
    if (!match.hasMatch() || !rises || last < first) {
        return fail(ErrorCode::BadArgument,
                    fmt::format("{} is not a rising range of whole numbers.", quotedText(word.toStdString())),
                    "Write 32..256+32 or 32..1024*2.");
    }
    for (qint64 value = first; value <= last; value = multiplies ? value * step : value + step) {
        if (values.size() == mostSweepPoints) {
            return failAsTooMany();
        }
        values.push_back(std::to_string(value));
    }
    return {};
}

Result<> checkValue(AxisKind kind, const QString &word)
{
    if (kind == AxisKind::Block
        && !QRegularExpression(R"(^\d{1,9}(x\d{1,9}){0,2}$)").match(word).hasMatch()) {
        return fail(ErrorCode::BadArgument, fmt::format("{} is not a block.", quotedText(word.toStdString())),
                    "Write 256, 16x16 or 8x8x4.");
    }
    // "1,000,000" would otherwise be three runs.
    if (QRegularExpression(R"(^0\d\d$)").match(word).hasMatch()) {
        return fail(ErrorCode::BadArgument,
                    fmt::format("{} looks like a part of a longer number.", quotedText(word.toStdString())),
                    "Commas separate values: write 1000000, not 1,000,000.");
    }
    return {};
}

} // namespace

Result<SweepAxis> parseAxis(AxisKind kind, std::string_view name, std::string_view values)
{
    SweepAxis axis{kind, kind == AxisKind::Block ? "block" : std::string(trimmed(name))};
    if (axis.name.empty() || isDigit(axis.name.front()) || !std::ranges::all_of(axis.name, isNamePart)) {
        return fail(ErrorCode::BadArgument,
                    fmt::format("{} is not a name that can be varied.", quotedText(axis.name)));
    }
    for (const QString &word : wordsOf(values, kind)) {
        if (word.contains("..")) {
            WARPGLASS_TRY(appendRange(word, axis.values));
        } else {
            WARPGLASS_TRY(checkValue(kind, word));
            axis.values.push_back(word.toStdString());
        }
    }
    if (axis.values.empty()) {
        return fail(ErrorCode::BadArgument, fmt::format("There are no values for {}.", axis.name),
                    "List some, such as 64, 128, 256.");
    }
    return axis;
}

Result<std::vector<std::vector<std::string>>> pointsOf(const std::vector<SweepAxis> &axes)
{
    if (axes.empty()) {
        return fail(ErrorCode::BadArgument, "The sweep varies nothing.",
                    "Give blocks, or values for a scalar or a macro.");
    }
    std::vector<std::vector<std::string>> points(1);
    for (const SweepAxis &axis : axes) {
        if (std::ranges::count(axes, axis.name, &SweepAxis::name) > 1) {
            return fail(ErrorCode::BadArgument, fmt::format("{} is varied more than once.", axis.name));
        }
        if (points.size() * axis.values.size() > mostSweepPoints) {
            return failAsTooMany();
        }
        std::vector<std::vector<std::string>> longer;
        for (const std::vector<std::string> &point : points) {
            for (const std::string &value : axis.values) {
                longer.emplace_back(point).push_back(value);
            }
        }
        points = std::move(longer);
    }
    return points;
}

} // namespace warpglass::tools
