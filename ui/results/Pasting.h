#pragma once

#include "core/data/tables/TableReading.h"
#include "core/experiment/Experiment.h"
#include "ui/widgets/BufferTable.h"

namespace warpglass::ui {

/// No more cells than a spreadsheet has rows are copied or pasted at once.
constexpr std::size_t maxClipboardCells = 1 << 20;

using EditsByBuffer = decltype(experiment::Experiment::edits);

/// The edits that put a spreadsheet's text at the top left of `range`. A single value fills the range.
/// Fails, saying where, if any value does not fit.
Result<EditsByBuffer> editsForPaste(const BufferTable &table, const GridRange &range, const QString &text,
                                    const TableRequest &request);

} // namespace warpglass::ui
