#pragma once

#include "core/tools/tuning/Metrics.h"

#include <QAbstractTableModel>

#include <deque>

namespace warpglass::ui {

/// The runs of one document, newest first. Once one is the baseline, each figure also says how it compares.
class HistoryModel : public QAbstractTableModel
{
    Q_OBJECT

public:
    /// Beyond this, the oldest that is not the baseline goes.
    static constexpr std::size_t mostRuns = 200;

    /// Ignores a run in which no kernel began, or that was stopped.
    void add(const experiment::RunRecord &run, const experiment::Experiment &experiment);
    void clear();

    /// A JSON object for each run, to be kept from one start to the next.
    QStringList toTexts() const;
    void restore(const QStringList &texts);

    /// Makes that row the baseline, or ends that if it is.
    void toggleBaseline(int row);
    bool isBaseline(int row) const;

    int rowCount(const QModelIndex &parent = {}) const override;
    int columnCount(const QModelIndex &parent = {}) const override;
    QVariant data(const QModelIndex &index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    struct Entry
    {
        int number = 0;
        QString launch;
        QString device;
        QString change;
        QString problem; ///< Empty if it came out right.
        tools::Figures figures;
    };

    QString changeSinceLast(const experiment::Experiment &experiment, const DeviceId &device) const;
    void chooseMetrics();
    QString textAt(const Entry &entry, int column) const;
    const tools::Metric *metricAt(int column) const;

    std::deque<Entry> m_entries;
    std::vector<const tools::Metric *> m_metrics;
    std::optional<int> m_baseline; ///< An entry's number.
    experiment::Experiment m_lastExperiment;
    std::optional<DeviceId> m_lastDevice; ///< Empty if the last run was restored.
    int m_runCount = 0;
};

} // namespace warpglass::ui
