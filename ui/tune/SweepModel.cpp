#include "ui/tune/SweepModel.h"

#include "core/tools/tuning/SweepTable.h"
#include "ui/widgets/Controls.h"

namespace warpglass::ui {
namespace {

using tools::SweepRow;

Tone toneOf(const SweepRow &row)
{
    using enum tools::SweepVerdict;
    if (!row.ranRight()) {
        return row.verdict == Skipped ? Tone::Warning : Tone::Error;
    }
    if (!row.note.empty()) {
        return Tone::Warning;
    }
    return row.verdict == Passed ? Tone::Success : Tone::Info;
}

} // namespace

void SweepModel::setSweep(tools::Sweep sweep)
{
    beginResetModel();
    m_sweep = std::move(sweep);
    m_fastest = m_sweep.fastest();
    m_columns.clear();
    for (std::size_t index = 0; index < m_sweep.axes.size(); ++index) {
        m_columns.push_back(
            {qtText(m_sweep.axes[index].name), [index](const SweepRow &row) { return row.values[index]; }});
    }
    if (!m_columns.empty()) {
        m_columns.push_back(
            {tr("Result"), [](const SweepRow &row) { return std::string(verdictWord(row.verdict)); }});
        for (const tools::Metric *metric : metricsIn(m_sweep)) {
            if (metric->isMain) {
                m_columns.push_back({qtText(metric->label),
                                     [metric](const SweepRow &row) { return metric->text(row.figures); }});
            }
        }
        m_columns.push_back(
            {tr("Grid"), [](const SweepRow &row) { return row.shape ? toText(row.shape->grid) : ""; }});
        m_columns.push_back({tr("Note"), &SweepRow::note});
    }
    endResetModel();
}

int SweepModel::rowCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_sweep.rows.size());
}

int SweepModel::columnCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_columns.size());
}

QVariant SweepModel::data(const QModelIndex &index, int role) const
{
    if (!index.isValid()) {
        return {};
    }
    const SweepRow &row = m_sweep.rows[index.row()];
    switch (role) {
    case Qt::DisplayRole:
        return qtText(m_columns[index.column()].textOf(row));
    case Qt::ToolTipRole:
        return row.note.empty() ? QVariant() : plainToolTip(qtText(row.note));
    case Qt::DecorationRole:
        return index.column() == std::ssize(m_sweep.axes) ? icon(toneOf(row)) : QVariant();
    case Qt::FontRole:
        return &row == m_fastest ? boldFont() : QVariant();
    default:
        return {};
    }
}

QVariant SweepModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    const bool isTitle = orientation == Qt::Horizontal && role == Qt::DisplayRole && section < columnCount();
    return isTitle ? m_columns[section].title : QVariant();
}

} // namespace warpglass::ui
