#pragma once

#include "core/experiment/RunRecord.h"

#include <QAbstractScrollArea>

namespace warpglass::ui {

class Selection;

/// A program's timeline: a row for the host and one for each stream, and a column for each call in the order
/// in which they were made. Simulated times tell nothing of a GPU, so no width stands for one.
class CallsView : public QAbstractScrollArea
{
    Q_OBJECT

public:
    explicit CallsView(Selection &selection);

    /// It may be null.
    void showRecord(std::shared_ptr<const experiment::RunRecord> record);

    /// In the viewport.
    QRect rectOf(std::size_t call) const;

signals:
    /// By a double click or by Enter.
    void activated();

protected:
    void paintEvent(QPaintEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;
    void changeEvent(QEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseDoubleClickEvent(QMouseEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    bool viewportEvent(QEvent *event) override;

private:
    const Timeline &timeline() const;
    int rowHeight() const;
    std::optional<std::size_t> callAt(QPoint point) const;
    std::size_t columnAt(int x) const;
    void layOut();
    void followSelection();
    void paintCall(QPainter &painter, std::size_t call) const;
    void paintRowNames(QPainter &painter) const;

    Selection &m_selection;
    std::shared_ptr<const experiment::RunRecord> m_record;
    std::vector<int> m_edges{0}; ///< Where each column begins, and the last ends.
    std::vector<bool> m_hasFinding;
    int m_namesWidth = 0;
};

/// Where it was called, what it moved and, on a GPU, how long it took.
QString describeCall(const ProgramCall &call, const experiment::RunRecord &record);

} // namespace warpglass::ui
