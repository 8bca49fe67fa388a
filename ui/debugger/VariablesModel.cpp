#include "ui/debugger/VariablesModel.h"

#include "ui/widgets/Controls.h"

#include <QApplication>

namespace warpglass::ui {
namespace {

bool showsSameCall(const DebugView &one, const DebugView &other)
{
    return !one.frames.empty() && !other.frames.empty() && one.launch == other.launch
           && one.picked.block == other.picked.block && one.picked.warp() == other.picked.warp()
           && one.frames.size() - one.frame == other.frames.size() - other.frame
           && one.frames[one.frame].function == other.frames[other.frame].function;
}

} // namespace

void VariablesModel::setView(const DebugView &view, const DebugView *earlier)
{
    beginResetModel();
    m_variables = view.variables;
    m_lanes = view.lanes;
    m_pickedLane = static_cast<int>(view.picked.lane());
    std::erase_if(m_lanes, [](const LaneView &lane) { return lane.state == LaneState::Absent; });
    m_earlier.clear();
    if (earlier != nullptr && showsSameCall(view, *earlier)) {
        for (const VariableView &variable : earlier->variables) {
            m_earlier[variable.path] = variable.values;
        }
    }
    endResetModel();
}

int VariablesModel::rowCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_variables.size());
}

int VariablesModel::columnCount(const QModelIndex &parent) const
{
    return parent.isValid() || m_variables.empty() ? 0 : static_cast<int>(m_lanes.size());
}

/// Null unless the cell has a value now, and had another or none before.
const LaneValue *VariablesModel::replacedValue(const QModelIndex &index) const
{
    const VariableView &variable = m_variables[index.row()];
    const LaneValue &value = variable.values[index.column()];
    const auto earlier = m_earlier.find(variable.path);
    const bool isChanged = earlier != m_earlier.end() && value.availability == Availability::Known
                           && earlier->second[index.column()] != value;
    return isChanged ? &earlier->second[index.column()] : nullptr;
}

QString VariablesModel::toolTipOf(const QModelIndex &index) const
{
    const VariableView &variable = m_variables[index.row()];
    const LaneValue &value = variable.values[index.column()];
    const QString path = qtText(variable.path);
    if (value.availability == Availability::Elsewhere) {
        return variable.type.empty() ? QString() : tr("This lane is not where %1 exists.").arg(path);
    }
    if (value.availability == Availability::Unavailable) {
        return tr("%1 is not available. It has no value yet, or the compiler has not kept it here.")
            .arg(path);
    }
    const LaneValue *before = replacedValue(index);
    const bool hadValue = before != nullptr && before->availability == Availability::Known;
    return tr("%1 = %2").arg(path, qtText(value.text))
           + (hadValue ? tr("\nIt was %1.").arg(qtText(before->text)) : QString());
}

QVariant VariablesModel::data(const QModelIndex &index, int role) const
{
    if (!index.isValid()) {
        return {};
    }
    const LaneValue &value = m_variables[index.row()].values[index.column()];
    const bool isKnown = value.availability == Availability::Known;
    const QPalette palette = QApplication::palette();
    switch (role) {
    case Qt::DisplayRole:
        return value.availability == Availability::Unavailable ? tr("n/a") : qtText(value.text);
    case Qt::ToolTipRole:
        return plainToolTip(toolTipOf(index));
    case Qt::TextAlignmentRole:
        return QVariant::fromValue(Qt::AlignRight | Qt::AlignVCenter);
    case Qt::ForegroundRole:
        return isKnown && m_lanes[index.column()].state == LaneState::Active ? palette.text()
                                                                             : palette.placeholderText();
    case Qt::BackgroundRole:
        if (replacedValue(index) != nullptr) {
            return QBrush(blend(palette.base().color(), Colors::of(palette).warning, 0.22F));
        }
        return QBrush(blend(palette.base().color(), Colors::of(palette).accent,
                            index.column() == m_pickedLane ? 0.1F : 0));
    case Qt::FontRole:
        return replacedValue(index) != nullptr ? QVariant(boldFont()) : QVariant();
    case changedRole:
        return replacedValue(index) != nullptr;
    default:
        return {};
    }
}

QVariant VariablesModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (section < 0 || section >= (orientation == Qt::Vertical ? rowCount() : columnCount())) {
        return {};
    }
    return orientation == Qt::Vertical ? rowHeader(section, role) : laneHeader(section, role);
}

QVariant VariablesModel::rowHeader(int row, int role) const
{
    const VariableView &variable = m_variables[row];
    if (role == Qt::ToolTipRole && !variable.type.empty()) {
        return plainToolTip(qtText(variable.type + ' ' + variable.path));
    }
    if (role != Qt::DisplayRole) {
        return {};
    }
    const bool isOpen = row + 1 < rowCount() && m_variables[row + 1].depth > variable.depth;
    const QString opener = isOpen ? "▾ " : "▸ ";
    return QString(2 * qsizetype{variable.depth}, ' ') + (variable.hasParts ? opener : "  ")
           + qtText(variable.name);
}

QVariant VariablesModel::laneHeader(int lane, int role) const
{
    const bool isActive = m_lanes[lane].state == LaneState::Active;
    if (role == Qt::DisplayRole) {
        return (isActive ? "▸" : "") + QString::number(lane);
    }
    if (role == Qt::TextAlignmentRole) {
        return QVariant::fromValue(Qt::AlignRight | Qt::AlignVCenter);
    }
    return role == Qt::ToolTipRole ? QVariant(tr("Lane %1").arg(lane)) : QVariant();
}

} // namespace warpglass::ui
