#pragma once

#include "core/hardware/Occupancy.h"

#include <QWidget>

class QLabel;

namespace warpglass::ui {

class Chart;
struct Workspace;

/// The occupancy of the launch on show, on the chosen device. It follows each edit, and needs no run.
class OccupancyPage : public QWidget
{
    Q_OBJECT

public:
    explicit OccupancyPage(Workspace &workspace);

private:
    Result<Occupancy> occupancy() const;
    void refresh();

    Workspace &m_workspace;
    QLabel *m_headline;
    QLabel *m_needs;
    QLabel *m_limits;
    QLabel *m_advice;
    Chart *m_curve;
};

} // namespace warpglass::ui
