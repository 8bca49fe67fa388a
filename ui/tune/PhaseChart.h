#pragma once

#include "core/tools/tuning/Benchmark.h"

#include <QWidget>

namespace warpglass::ui {

/// The stretches of one run, a row for each, with a bar that begins where the one before ends.
class PhaseChart : public QWidget
{
    Q_OBJECT

public:
    PhaseChart();

    void setPhases(std::vector<tools::Phase> phases);

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    std::vector<tools::Phase> m_phases;
};

} // namespace warpglass::ui
