#include "ui/devices/LivePage.h"

#include "core/base/Wording.h"
#include "core/report/GpuReadings.h"
#include "core/tools/tuning/DeviceRequests.h"
#include "ui/backend/Backend.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Chart.h"
#include "ui/widgets/Controls.h"

#include <QGridLayout>
#include <QTreeWidget>

namespace warpglass::ui {
namespace {

constexpr std::chrono::milliseconds period(500);
constexpr double spanSeconds = 60;

/// A longer pause is one in which the page was hidden, and is drawn as a gap.
constexpr double longestStepSeconds = 3;

} // namespace

LivePage::LivePage(Backend &backend)
    : m_backend(backend)
    , m_obstacle(new Banner)
    , m_figures(new QWidget)
    , m_throttling(plainLabel())
    , m_processes(named<QTreeWidget>(tr("Processes")))
{
    constexpr int columns = 4;
    auto *grid = new QGridLayout(m_figures);
    grid->setContentsMargins({});
    for (const GpuReading &reading : gpuReadings()) {
        const auto [row, column] = std::div(static_cast<int>(m_graphs.size()), columns);
        const Graph &graph = m_graphs.emplace_back(Graph{plainLabel(), new Chart(qtText(reading.label))});
        graph.label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        grid->addWidget(graph.label, 2 * row, column);
        grid->addWidget(graph.chart, 2 * row + 1, column);
        grid->setRowStretch(2 * row + 1, 3);
        grid->setColumnStretch(column, 1);
    }
    m_processes->setHeaderLabels({tr("Process"), tr("Memory"), tr("Program")});
    m_processes->setRootIsDecorated(false);
    m_processes->setFrameShape(QFrame::NoFrame);
    m_processes->setSelectionMode(QAbstractItemView::NoSelection);
    m_processes->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
    grid->addWidget(m_throttling, grid->rowCount(), 0, 1, columns);
    grid->addWidget(m_processes, grid->rowCount(), 0, 1, columns);
    grid->setRowStretch(grid->rowCount() - 1, 2);

    QBoxLayout *layout = flushColumn(this);
    layout->addWidget(m_obstacle, 0, Qt::AlignTop);
    layout->addWidget(m_figures, 1);
    m_figures->hide();
    m_sinceStart.start();
    m_clock.callOnTimeout(this, &LivePage::poll);
}

void LivePage::setDevice(const DeviceInfo &device)
{
    if (m_device && m_device->uuid == device.uuid) {
        return;
    }
    m_device = device;
    m_asking.abandon();
    m_readings.clear();
    m_figures->hide();
    m_obstacle->showMessage(Tone::Info, device.id.isSimulator()
                                            ? tr("The simulator has no load, clocks or temperature to show.")
                                            : QString());
    m_clock.stop();
    if (isVisible()) {
        beginPolling();
    }
}

void LivePage::showEvent(QShowEvent * /*event*/)
{
    beginPolling();
}

void LivePage::hideEvent(QHideEvent * /*event*/)
{
    m_clock.stop();
}

void LivePage::beginPolling()
{
    if (m_device && !m_device->id.isSimulator()) {
        m_clock.start(period);
        poll();
    }
}

void LivePage::poll()
{
    if (!m_asking.isBusy()) {
        m_asking.await(
            [this](const std::stop_token &) { return tools::readGpuStatus(m_backend.client(), *m_device); },
            [this](const Result<GpuStatus> &status) { take(status); });
    }
}

void LivePage::take(const Result<GpuStatus> &status)
{
    m_obstacle->showMessage(Tone::Info, status ? QString() : qtText(status.error().message()));
    m_figures->setVisible(status.has_value());
    if (!status) {
        return;
    }
    const double now = static_cast<double>(m_sinceStart.elapsed()) / 1000;
    if (!m_readings.empty() && now - m_readings.back().seconds > longestStepSeconds) {
        m_readings.push_back({m_readings.back().seconds + 1});
    }
    m_readings.push_back({now, *status});
    std::erase_if(m_readings, [now](const Reading &reading) { return now - reading.seconds > spanSeconds; });
    for (std::size_t index = 0; index < m_graphs.size(); ++index) {
        drawGraph(index);
    }
    listProcesses(*status);
}

void LivePage::drawGraph(std::size_t index)
{
    const GpuReading &reading = gpuReadings()[index];
    const auto &[now, status] = m_readings.back();
    m_graphs[index].label->setText(tr("%1: %2").arg(qtText(reading.label), qtText(reading.text(status))));
    ChartData chart{
        .x = {.text =
                  [](double seconds) { return seconds == 0 ? tr("now") : tr("−%1 s").arg(qRound(-seconds)); },
              .range = std::pair(-spanSeconds, 0.0),
              .ticks = {-spanSeconds, -spanSeconds / 2, 0}},
        .placeholder = tr("not available")};
    if (reading.unit == "%") {
        chart.y.range = {0, 100};
    } else if (reading.limit != nullptr && (status.*reading.limit).value_or(0) > 0) {
        chart.y.range = {0, *(status.*reading.limit) / reading.perUnit};
    }
    if (status.*reading.value) {
        ChartSeries &series =
            chart.series.emplace_back(ChartSeries{qtText(reading.label), ChartSeries::Style::Area});
        for (const Reading &earlier : m_readings) {
            series.points.append(
                {earlier.seconds - now, (earlier.status.*reading.value).value_or(qQNaN()) / reading.perUnit});
        }
    }
    m_graphs[index].chart->setData(std::move(chart));
}

void LivePage::listProcesses(const GpuStatus &status)
{
    const QString count = status.processes ? QString::number(status.processes->size()) : tr("not available");
    m_throttling->setText(tr("Throttled: %1  ·  Processes: %2").arg(qtText(throttlingText(status)), count));
    const std::vector<GpuProcess> processes = status.processes.value_or(std::vector<GpuProcess>());
    // Rows are used again, so that the list keeps its place.
    while (m_processes->topLevelItemCount() > std::ssize(processes)) {
        delete m_processes->takeTopLevelItem(0);
    }
    for (int row = 0; row < std::ssize(processes); ++row) {
        QTreeWidgetItem *item = row < m_processes->topLevelItemCount() ? m_processes->topLevelItem(row)
                                                                       : new QTreeWidgetItem(m_processes);
        const GpuProcess &process = processes[row];
        item->setText(0, QString::number(process.id));
        item->setText(1, process.memoryBytes ? qtText(bytesText(*process.memoryBytes)) : tr("not available"));
        item->setText(2, process.name.empty() ? tr("not available") : qtText(process.name));
    }
}

} // namespace warpglass::ui
