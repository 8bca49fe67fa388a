#pragma once

#include "core/tools/tuning/Sweep.h"

#include <QAbstractTableModel>

namespace warpglass::ui {

/// A row for each run of a sweep: its values, its verdict, its main figures and its note.
class SweepModel : public QAbstractTableModel
{
    Q_OBJECT

public:
    const tools::Sweep &sweep() const { return m_sweep; }
    void setSweep(tools::Sweep sweep);

    int rowCount(const QModelIndex &parent = {}) const override;
    int columnCount(const QModelIndex &parent = {}) const override;
    QVariant data(const QModelIndex &index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    struct TableColumn
    {
        QString title;
        std::function<std::string(const tools::SweepRow &)> textOf;
    };

    tools::Sweep m_sweep;
    std::vector<TableColumn> m_columns;
    const tools::SweepRow *m_fastest = nullptr;
};

} // namespace warpglass::ui
