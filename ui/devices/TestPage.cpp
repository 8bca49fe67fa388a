#include "ui/devices/TestPage.h"

#include "core/base/Wording.h"
#include "core/hardware/Peaks.h"
#include "core/report/DeviceTestSummary.h"
#include "core/tools/tuning/DeviceRequests.h"
#include "ui/backend/Backend.h"
#include "ui/widgets/Chart.h"
#include "ui/widgets/Controls.h"

#include <QGridLayout>
#include <QHeaderView>
#include <QPushButton>
#include <QTreeWidget>

namespace warpglass::ui {
namespace {

void addPeak(ChartData &chart, const QString &name, std::optional<double> peak, double from, double to)
{
    if (peak) {
        chart.series.append({name, ChartSeries::Style::Guide, {{from, *peak}, {to, *peak}}});
    }
}

ChartData copiesChart(const DeviceTest &test, const Peaks &peaks)
{
    if (test.copies.empty()) {
        return {};
    }
    ChartData chart{
        .x = {.text = [](double bytes) { return qtText(bytesText(static_cast<std::uint64_t>(bytes))); },
              .scale = ChartAxis::Scale::Doublings},
        .y = {.text = [](double rate) { return qtText(rateText(rate, "B/s")); },
              .scale = ChartAxis::Scale::Decades}};
    for (const CopyRouteInfo &info : copyRouteInfos()) {
        ChartSeries &series = chart.series.emplace_back(ChartSeries{qtText(info.label)});
        for (const CopyRate &copy : test.copies) {
            if (copy.route == info.route && copy.bytesPerSecond > 0) {
                series.points.append({static_cast<double>(copy.bytes), copy.bytesPerSecond});
            }
        }
    }
    const auto [smallest, largest] = std::ranges::minmax(test.copies, {}, &CopyRate::bytes);
    const auto from = static_cast<double>(smallest.bytes);
    const auto to = static_cast<double>(largest.bytes);
    addPeak(chart, TestPage::tr("the memory's peak"), peaks.memoryBytesPerSecond, from, to);
    addPeak(chart, TestPage::tr("the link's peak"), peaks.linkBytesPerSecond, from, to);
    return chart;
}

ChartData arithmeticChart(const DeviceTest &test, const Peaks &peaks)
{
    ChartData chart{.x = {.text = [](double place) { return place < 1.5 ? "FP32" : "FP64"; },
                          .range = std::pair(0.4, 2.6),
                          .ticks = {1, 2}},
                    .y = {.text = [](double rate) { return qtText(rateText(rate, "FLOP/s")); }}};
    const auto addBar = [&chart](double place, double rate, std::optional<double> peak) {
        const double left = place - 0.3;
        const double right = place + 0.3;
        if (chart.series.isEmpty()) {
            chart.series.append({TestPage::tr("Measured"), ChartSeries::Style::Area});
        }
        chart.series.front().points += {{left, 0}, {left + 1e-6, rate}, {right, rate}, {right + 1e-6, 0}};
        addPeak(chart, TestPage::tr("peak"), peak, left, right);
    };
    addBar(1, test.singleOperationsPerSecond, peaks.singleOperationsPerSecond);
    addBar(2, test.doubleOperationsPerSecond, peaks.doubleOperationsPerSecond);
    return chart;
}

} // namespace

TestPage::TestPage(Backend &backend)
    : m_backend(backend)
    , m_button(new QPushButton)
    , m_state(plainLabel())
    , m_figures(named<QTreeWidget>(tr("Test results")))
    , m_copies(new Chart(tr("Copies by size")))
    , m_arithmetic(new Chart(tr("Arithmetic")))
{
    m_state->setWordWrap(true);
    m_figures->setRootIsDecorated(false);
    m_figures->setFrameShape(QFrame::NoFrame);
    m_figures->setHeaderHidden(true);
    m_figures->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_figures->header()->setMinimumSectionSize(fontMetrics().horizontalAdvance("88.8 TFLOP/s    "));

    QBoxLayout *top = boxRow({m_button, {m_state, 1}});
    auto *grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->addLayout(top, 0, 0, 1, 2);
    grid->addWidget(m_copies, 1, 0, 1, 2);
    grid->addWidget(m_figures, 2, 0);
    grid->addWidget(m_arithmetic, 2, 1);
    grid->setRowStretch(1, 4);
    grid->setRowStretch(2, 3);
    grid->setColumnStretch(0, 1);
    grid->setColumnStretch(1, 1);
    connect(m_button, &QPushButton::clicked, this, &TestPage::startOrStop);
}

void TestPage::setDevice(const DeviceInfo &device)
{
    m_device = device;
    refresh();
}

void TestPage::startOrStop()
{
    if (m_testing.isBusy()) {
        m_testing.abandon();
    } else {
        m_testing.await(
            [this](const std::stop_token &stop) {
                return tools::testDevice(m_backend.client(), m_device.id, DeviceTestScope::All, stop);
            },
            [this, uuid = m_device.uuid](const Result<DeviceTest> &test) {
                m_tests.insert_or_assign(uuid, test);
                refresh();
            });
    }
    refresh();
}

void TestPage::refresh()
{
    const auto found = m_tests.find(m_device.uuid);
    const bool isTested = found != m_tests.end() && found->second;
    m_button->setText(m_testing.isBusy() ? tr("Stop the test") : tr("Test this GPU"));
    m_button->setEnabled(m_testing.isBusy() || !m_device.id.isSimulator());
    if (m_testing.isBusy()) {
        m_state->setText(tr("Measuring…"));
    } else if (m_device.id.isSimulator()) {
        m_state->setText(tr("The simulator has no speeds worth measuring. Choose a GPU."));
    } else if (found != m_tests.end() && !isTested) {
        m_state->setText(qtText(found->second.error().message()));
    } else {
        m_state->setText(
            isTested
                ? tr("Medians. On the device each byte counts twice, and small copies stay in L2.")
                : tr("Measures copies, launches and arithmetic. It keeps the GPU busy for a few seconds."));
    }
    m_figures->clear();
    m_figures->setHeaderHidden(!isTested);
    m_copies->setData(isTested ? copiesChart(*found->second, peaksOf(m_device)) : ChartData());
    m_arithmetic->setData(isTested ? arithmeticChart(*found->second, peaksOf(m_device)) : ChartData());
    if (isTested) {
        listFigures(*found->second);
    }
}

void TestPage::listFigures(const DeviceTest &test)
{
    bool isHeading = true;
    for (const DeviceTestRow &row : summaryOf(test, m_device)) {
        QStringList cells;
        std::ranges::transform(row, std::back_inserter(cells), qtText);
        if (std::exchange(isHeading, false)) {
            m_figures->setHeaderLabels(cells);
        } else {
            m_figures->addTopLevelItem(new QTreeWidgetItem(cells));
        }
    }
}

} // namespace warpglass::ui
