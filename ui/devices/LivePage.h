#pragma once

#include "core/model/DeviceInfo.h"
#include "core/model/GpuStatus.h"
#include "ui/backend/Task.h"

#include <QElapsedTimer>
#include <QTimer>
#include <QWidget>

#include <deque>

class QLabel;
class QTreeWidget;

namespace warpglass::ui {

class Banner;
class Chart;
class Backend;

/// The last minute of a GPU's sensors, and who uses it. It asks only while it is on show.
class LivePage : public QWidget
{
    Q_OBJECT

public:
    explicit LivePage(Backend &backend);

    void setDevice(const DeviceInfo &device);

protected:
    void showEvent(QShowEvent *event) override;
    void hideEvent(QHideEvent *event) override;

private:
    struct Reading
    {
        double seconds = 0;
        GpuStatus status;
    };

    struct Graph
    {
        QLabel *label;
        Chart *chart;
    };

    void beginPolling();
    void poll();
    void take(const Result<GpuStatus> &status);
    void drawGraph(std::size_t index);
    void listProcesses(const GpuStatus &status);

    Backend &m_backend;
    std::optional<DeviceInfo> m_device;
    std::deque<Reading> m_readings;
    Banner *m_obstacle;
    QWidget *m_figures;
    std::vector<Graph> m_graphs; ///< One for each of gpuReadings().
    QLabel *m_throttling;
    QTreeWidget *m_processes;
    QElapsedTimer m_sinceStart;
    QTimer m_clock;
    Task m_asking;
};

} // namespace warpglass::ui
