#pragma once

#include <QSlider>

namespace warpglass::ui {

class DebugSession;

/// The job from its start to as far as it has been run, with a tick for each finding. Dragging goes there.
class TimelineBar : public QSlider
{
    Q_OBJECT

public:
    explicit TimelineBar(DebugSession &debugging);

protected:
    void paintEvent(QPaintEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;

private:
    void refresh();
    void goToValue(int value);
    int handleWidth() const;

    DebugSession &m_debugging;
};

} // namespace warpglass::ui
