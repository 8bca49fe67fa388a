#pragma once

#include "core/model/Counters.h"

#include <QAbstractTableModel>

#include <optional>

namespace warpglass::ui {

/// A profile with a row for the total, which stays on top, and one for each line. Counters that stayed at
/// zero have no column, but for the few that show most.
class CountersModel : public QAbstractTableModel
{
    Q_OBJECT

public:
    /// Keeps the order that the rows were sorted in, if its column is still there.
    void setProfile(const Profile &profile);

    /// Unknown for the total, and for code that has no line.
    SourceLocation locationAt(int row) const
    {
        return row == 0 ? SourceLocation() : m_lines[row - 1].location;
    }
    std::optional<int> rowOf(const SourceLocation &location) const;

    /// Empty for the columns that are no counter.
    std::optional<Counter> counterAt(int column) const;
    std::optional<int> columnOf(Counter counter) const;

    int sortColumn() const;
    Qt::SortOrder sortOrder() const { return m_order; }

    int rowCount(const QModelIndex &parent = {}) const override;
    int columnCount(const QModelIndex &parent = {}) const override;
    QVariant data(const QModelIndex &index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    void sort(int column, Qt::SortOrder order) override;

private:
    struct Measure
    {
        enum class Kind { Line, ActiveLanes, Count };

        Kind kind = Kind::Line;
        Counter counter = Counter::Instructions;

        bool operator==(const Measure &) const = default;
        double of(const LineCounts &line) const;
    };

    static std::vector<Measure> columnsFor(const Counts &total);
    QString textAt(int row, const Measure &measure) const;
    void sortLines();

    std::vector<LineCounts> m_lines;
    Counts m_total;
    std::vector<Measure> m_columns = columnsFor({});
    Measure m_sortedBy;
    Qt::SortOrder m_order = Qt::AscendingOrder;
};

} // namespace warpglass::ui
