#include "ui/results/Sources.h"

#include "ui/document/CellExplanation.h"
#include "ui/document/Workspace.h"
#include "ui/widgets/Controls.h"

#include <cstring>

namespace warpglass::ui {
namespace {

std::optional<experiment::Comparison> comparisonOf(const Workspace &workspace, const Buffer &result)
{
    for (const experiment::Comparison &comparison : workspace.runs.record()->expectations) {
        if (comparison.actual.name == result.name) {
            return comparison;
        }
    }
    return std::nullopt;
}

bool differs(const Buffer &one, const Buffer &other, std::size_t element, const Column &column)
{
    return std::memcmp(one.at(element) + column.offset, other.at(element) + column.offset,
                       sizeOf(column.scalar))
           != 0;
}

CellNote readNote()
{
    return {CellMark::Read, QObject::tr("The thread that wrote the picked result had read it.")};
}

} // namespace

TableSource inputSource(const Workspace &workspace, const Buffer &input)
{
    return {input, [&document = workspace.document, &cellExplanation = workspace.cellExplanation(),
                    name = input.name](std::size_t element, const Column &column) {
                if (cellExplanation.readsIn(name).contains(element)) {
                    return readNote();
                }
                const auto &edits = document.experiment().edits;
                const auto cells = edits.find(name);
                const bool isEdited = cells != edits.end() && cells->second.contains({element, column.path});
                return isEdited ? CellNote{CellMark::Edited, QObject::tr("Typed over the fill.")}
                                : CellNote();
            }};
}

TableSource resultSource(const Workspace &workspace, const Buffer &result)
{
    return {result,
            [result, &cellExplanation = workspace.cellExplanation(), input = workspace.runs.inputOf(result),
             comparison = comparisonOf(workspace, result)](std::size_t element,
                                                           const Column &column) -> CellNote {
                const auto valueIn = [&](const Buffer &buffer) {
                    return qtText(formatCell(buffer, element, column));
                };
                if (comparison && comparison->isWrong(element, column)) {
                    return {CellMark::Wrong, QObject::tr("Expected %1.").arg(valueIn(comparison->expected))};
                }
                if (cellExplanation.readsIn(result.name).contains(element)) {
                    return readNote();
                }
                if (differs(result, input, element, column)) {
                    return {CellMark::Changed,
                            QObject::tr("The run changed it from %1.").arg(valueIn(input))};
                }
                return {};
            }};
}

std::optional<Column> columnOf(const Buffer &buffer, const std::string &path)
{
    const std::vector<Column> columns = columnsOf(buffer.element);
    if (columns.empty()) {
        return std::nullopt;
    }
    const auto found = std::ranges::find(columns, path, &Column::path);
    return found == columns.end() ? columns.front() : *found;
}

bool isNoteworthy(const Workspace &workspace, const Buffer &result)
{
    constexpr std::size_t mostBytesCompared = 8 << 20;
    const std::span<const std::byte> before = workspace.runs.inputOf(result).bytes();
    const std::span<const std::byte> after = result.bytes();
    const bool isUntouched = before.data() == after.data() || after.empty();
    const bool changed =
        !isUntouched
        && (after.size() > mostBytesCompared || std::memcmp(before.data(), after.data(), after.size()) != 0);
    return changed || comparisonOf(workspace, result);
}

} // namespace warpglass::ui
