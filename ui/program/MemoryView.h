#pragma once

#include "core/experiment/RunRecord.h"
#include "core/model/program/MemoryState.h"

#include <QWidget>

namespace warpglass::ui {

/// The host's and the device's memory just after the picked call: what exists, and what has been written by
/// what.
class MemoryView : public QWidget
{
    Q_OBJECT

public:
    MemoryView();

    /// The record may be null.
    void showMoment(std::shared_ptr<const experiment::RunRecord> record, std::optional<std::size_t> call);

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    /// A heading, or a block.
    struct Row
    {
        QString title;
        QString remark;
        const MemoryBlock *block = nullptr;
        BlockState state;
    };

    void addRows(const QString &heading, const std::vector<BlockState> &states, bool isOnHost);
    int heightOf(const Row &row) const;
    void fit();
    void paintBar(QPainter &painter, const Row &row, const QRect &bar) const;
    void paintLegend(QPainter &painter, int top) const;

    std::shared_ptr<const experiment::RunRecord> m_record;
    std::vector<Row> m_rows;
};

} // namespace warpglass::ui
