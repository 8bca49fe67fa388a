#include "ui/counters/CountersModel.h"

#include "core/base/Wording.h"
#include "ui/widgets/Controls.h"

#include <QApplication>

namespace warpglass::ui {
namespace {

constexpr std::array tellingCounters{Counter::GlobalLoadSectors, Counter::GlobalStoreSectors,
                                     Counter::SharedBankConflicts, Counter::DivergentBranches,
                                     Counter::Instructions};

const CounterInfo &infoOf(Counter counter)
{
    return counterInfos()[static_cast<std::size_t>(counter)];
}

/// Puts the last word on a line of its own, which halves the width of most columns.
QString onTwoLines(QString title)
{
    const qsizetype lastSpace = title.lastIndexOf(' ');
    return lastSpace < 0 ? title : title.replace(lastSpace, 1, '\n');
}

} // namespace

double CountersModel::Measure::of(const LineCounts &line) const
{

    return kind == Kind::ActiveLanes ? line.counts.activeLanes() : static_cast<double>(line.counts[counter]);
}

void CountersModel::setProfile(const Profile &profile)
{
    beginResetModel();
    m_lines = profile.lines;
    m_total = profile.total();
    m_columns = columnsFor(m_total);
    if (std::ranges::count(m_columns, m_sortedBy) == 0) {
        m_sortedBy = {};
        m_order = Qt::AscendingOrder;
    }
    sortLines();
    endResetModel();
}

std::optional<int> CountersModel::rowOf(const SourceLocation &location) const
{
    const auto found = std::ranges::find(m_lines, location, &LineCounts::location);
    return found == m_lines.end() ? std::nullopt : std::optional<int>(found - m_lines.begin() + 1);
}

std::optional<Counter> CountersModel::counterAt(int column) const
{
    const Measure &measure = m_columns[column];
    return measure.kind == Measure::Kind::Count ? std::optional(measure.counter) : std::nullopt;
}

std::optional<int> CountersModel::columnOf(Counter counter) const
{
    const auto found = std::ranges::find(m_columns, Measure{Measure::Kind::Count, counter});
    return found == m_columns.end() ? std::nullopt : std::optional<int>(found - m_columns.begin());
}

int CountersModel::sortColumn() const
{
    return static_cast<int>(std::ranges::find(m_columns, m_sortedBy) - m_columns.begin());
}

int CountersModel::rowCount(const QModelIndex &parent) const
{
    return parent.isValid() || m_lines.empty() ? 0 : static_cast<int>(m_lines.size()) + 1;
}

int CountersModel::columnCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_columns.size());
}

QVariant CountersModel::data(const QModelIndex &index, int role) const
{
    if (!index.isValid()) {
        return {};
    }
    const QString text = textAt(index.row(), m_columns[index.column()]);
    switch (role) {
    case Qt::DisplayRole:
        return text;
    case Qt::TextAlignmentRole:
        return static_cast<int>(Qt::AlignRight | Qt::AlignVCenter);
    case Qt::FontRole:
        return index.row() == 0 ? boldFont() : QVariant();
    case Qt::ForegroundRole:
        return text == "0" ? QApplication::palette().placeholderText() : QVariant();
    default:
        return {};
    }
}

QVariant CountersModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (role != Qt::DisplayRole && role != Qt::ToolTipRole) {
        return {};
    }
    if (orientation == Qt::Vertical) {
        return section < rowCount() ? textAt(section, {Measure::Kind::Line}) : QVariant();
    }
    QString title = tr("Line");
    QString description =
        tr("The line of the source, or of one of your headers, that the instructions were compiled from.");
    if (const std::optional<Counter> counter = counterAt(section)) {
        title = qtText(infoOf(*counter).label);
        description = qtText(infoOf(*counter).description);
    } else if (m_columns[section].kind == Measure::Kind::ActiveLanes) {
        title = tr("Active lanes");
        description = tr("How many of a warp's 32 lanes took part in an instruction, on average.");
    }
    return role == Qt::DisplayRole ? onTwoLines(title) : plainToolTip(description);
}

void CountersModel::sort(int column, Qt::SortOrder order)
{
    if (column < 0 || column >= columnCount()) {
        return;
    }
    beginResetModel();
    m_sortedBy = m_columns[column];
    m_order = order;
    sortLines();
    endResetModel();
}

std::vector<CountersModel::Measure> CountersModel::columnsFor(const Counts &total)
{
    std::vector<Measure> columns{{Measure::Kind::Line}};
    for (const Counter counter : tellingCounters) {
        columns.push_back({Measure::Kind::Count, counter});
    }
    columns.push_back({Measure::Kind::ActiveLanes});
    for (const CounterInfo &info : counterInfos()) {
        if (total[info.counter] > 0 && std::ranges::count(tellingCounters, info.counter) == 0) {
            columns.push_back({Measure::Kind::Count, info.counter});
        }
    }
    return columns;
}

QString CountersModel::textAt(int row, const Measure &measure) const
{
    const Counts &counts = row == 0 ? m_total : m_lines[row - 1].counts;
    if (measure.kind == Measure::Kind::Count) {
        return qtText(groupedText(counts[measure.counter]));
    }
    if (measure.kind == Measure::Kind::ActiveLanes) {
        return QString::number(counts.activeLanes(), 'f', 1);
    }
    if (row == 0) {
        return tr("Total");
    }
    const SourceLocation &location = m_lines[row - 1].location;
    return location ? qtText(briefTextOf(location)) : tr("None");
}

void CountersModel::sortLines()
{
    const bool isAscending = m_order == Qt::AscendingOrder;
    std::ranges::sort(m_lines, [&](const LineCounts &one, const LineCounts &other) {
        if (m_sortedBy.kind == Measure::Kind::Line) {
            return isAscending ? one.location < other.location : other.location < one.location;
        }
        const double sign = isAscending ? 1 : -1;
        return std::pair(sign * m_sortedBy.of(one), one.location)
               < std::pair(sign * m_sortedBy.of(other), other.location);
    });
}

} // namespace warpglass::ui
