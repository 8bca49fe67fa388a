#pragma once

#include "core/experiment/RunRecord.h"
#include "core/pictures/TimelineDrawing.h"

#include <QAbstractScrollArea>

namespace warpglass::ui {

class Selection;

/// A program's timeline, to scroll and to pick calls in.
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
    void mousePressEvent(QMouseEvent *event) override;
    void mouseDoubleClickEvent(QMouseEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    bool viewportEvent(QEvent *event) override;

private:
    const Timeline &timeline() const;
    QPoint scrolled() const;
    std::optional<std::size_t> callAt(QPoint point);
    void layOut();
    void followScrolling();
    void followSelection();

    Selection &m_selection;
    std::shared_ptr<const experiment::RunRecord> m_record;
    pictures::TimelineDrawing m_drawing;
};

} // namespace warpglass::ui
