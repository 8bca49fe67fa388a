#pragma once

#include "core/data/tables/TableReading.h"
#include "core/experiment/Experiment.h"
#include "ui/widgets/BufferTable.h"

namespace warpglass::ui {

using EditsByBuffer = decltype(experiment::Experiment::edits);

/// The edits that put a spreadsheet's text at the top left of `range`. A single value fills the range.
/// Fails, saying where, if any value does not fit.
Result<EditsByBuffer> editsForPaste(const BufferTable &table, const GridRange &range, const QString &text,
                                    const TableRequest &request);

} // namespace warpglass::ui
