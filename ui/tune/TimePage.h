#pragma once

#include "core/tools/tuning/Benchmark.h"

#include <QWidget>

class QLabel;
class QLineEdit;

namespace warpglass::ui {

class Chart;
class EstimateBar;
class TaskButton;
class PhaseChart;
struct Workspace;

/// The last run's timeline, and on request the kernel's time, its bandwidth and its place on the roofline. On
/// the simulator the time is an estimate, which explains itself.
class TimePage : public QWidget
{
    Q_OBJECT

public:
    explicit TimePage(Workspace &workspace);

signals:
    void timed(const warpglass::experiment::RunRecord &run,
               const warpglass::experiment::Experiment &experiment);

private:
    QLayout *createHeader();
    void begin();
    void take(const tools::Benchmark &result, const experiment::Experiment &experiment);
    void takeRun();
    void showEstimate(const experiment::RunRecord &run);
    void clear();
    void showState();

    Workspace &m_workspace;
    std::map<std::string, DeviceTest> m_roofs; ///< By UUID.
    std::optional<experiment::Experiment> m_timed;
    DeviceId m_timedDevice;
    TaskButton *m_button;
    QLineEdit *m_operations;
    QLineEdit *m_bytes;
    QLabel *m_state;
    QLabel *m_times;
    EstimateBar *m_estimateBar;
    QLabel *m_warnings;
    QLabel *m_details;
    PhaseChart *m_timeline;
    Chart *m_roofline;
};

} // namespace warpglass::ui
