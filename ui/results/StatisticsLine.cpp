#include "ui/results/StatisticsLine.h"

#include "core/base/Wording.h"
#include "core/model/Column.h"
#include "core/model/Statistics.h"
#include "ui/results/Sources.h"

#include <cmath>

namespace warpglass::ui {
namespace {

/// Whole numbers keep their digits, as they do in the grid.
QString figureText(double number)
{
    constexpr double largestWhole = 1e15;
    const bool isWhole = number == std::trunc(number) && std::abs(number) < largestWhole;
    return isWhole ? QString::number(number, 'f', 0) : QString::number(number);
}

QString summaryOf(const QString &side, Buffer buffer, const std::string &path, const std::stop_token &stop)
{
    const std::optional<Column> column = columnOf(buffer, path);
    if (!column || buffer.count() == 0) {
        return {};
    }
    buffer.element = {.kind = TypeKind::Struct,
                      .size = buffer.element.size,
                      .fields = {{{}, column->offset, Type::of(column->scalar)}}};
    const Statistics statistics = statisticsOf(buffer, stop);
    QStringList figures;
    if (statistics.mean) {
        figures.append(StatisticsLine::tr("min %1, max %2, mean %3")
                           .arg(figureText(*statistics.minimum), figureText(*statistics.maximum),
                                figureText(*statistics.mean)));
    }
    if (statistics.nanCount > 0) {
        figures.append(qtText(countText(statistics.nanCount, "NaN")));
    }
    if (statistics.unsetCount > 0) {
        figures.append(StatisticsLine::tr("%1 unset").arg(qtText(groupedText(statistics.unsetCount))));
    }
    return "  ·  " + side + ": " + figures.join(", ");
}

QString subjectOf(const Buffer &buffer, const std::string &path)
{
    const Column column = columnOf(buffer, path).value_or(Column());
    const QString name = qtText(column.path.empty() ? buffer.name : buffer.name + '.' + column.path);
    const std::string_view type =
        column.path.empty() ? std::string_view(buffer.element.name) : nameOf(column.scalar);
    return StatisticsLine::tr("%1: %2 of %3").arg(name, extentText(buffer), qtText(type));
}

} // namespace

void StatisticsLine::showBuffers(const Buffer *input, const Buffer *result, const std::string &path)
{
    const Buffer newInput = input ? *input : Buffer();
    const Buffer newResult = result ? *result : Buffer();
    const QString subject = input ? subjectOf(*input, path) : QString();
    if (subject == m_subject && newInput.memory == m_input.memory && newResult.memory == m_result.memory) {
        return;
    }
    m_subject = subject;
    m_input = newInput;
    m_result = newResult;
    setText(subject);
    m_summing.run(
        [newInput, newResult, path](const Progress &progress) {
            return summaryOf(tr("Input"), newInput, path, progress.stop)
                   + summaryOf(tr("Result"), newResult, path, progress.stop);
        },
        [this](const QString &figures) { setText(m_subject + figures); });
}

} // namespace warpglass::ui
