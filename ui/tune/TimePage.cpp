#include "ui/tune/TimePage.h"

#include "core/base/Wording.h"
#include "core/hardware/Peaks.h"
#include "ui/tune/EstimateBar.h"
#include "ui/tune/Parts.h"
#include "ui/tune/PhaseChart.h"
#include "ui/tune/TaskButton.h"
#include "ui/widgets/Chart.h"
#include "ui/widgets/Controls.h"

#include <QBoxLayout>
#include <QLineEdit>

namespace warpglass::ui {
namespace {

using tools::Benchmark;

QString timesText(const Timing &timing)
{
    const auto line = [](const QString &cache, const Samples &samples) {
        return TimePage::tr("%1 with a %2 L2, spread %3")
            .arg(qtText(durationText(samples.median())), cache, qtText(percentText(samples.spread())));
    };
    return line(TimePage::tr("cold"), timing.cold) + '\n' + line(TimePage::tr("warm"), timing.warm);
}

QString detailsText(const Benchmark &result)
{
    QStringList lines;
    if (const std::string bandwidth = result.bandwidthText(); !bandwidth.empty()) {
        lines.append(qtText(bandwidth));
    }
    if (const auto point = result.point()) {
        lines.append(qtText(point->text()) + '.');
    }
    if (result.workload) {
        lines.append(qtText(result.workload->provenance()));
    }
    if (const Timing *timing = result.timing()) {
        lines.append(TimePage::tr("Medians of %1 and %2 samples, each from the same inputs.")
                         .arg(timing->cold.sorted.size())
                         .arg(timing->warm.sorted.size()));
    }
    return lines.join('\n');
}

ChartData rooflineOf(const Benchmark &result)
{
    const double memory = result.roofs ? result.roofs->sustained(CopyRoute::OnDevice) : 0;
    if (memory <= 0) {
        return {};
    }
    const double single = result.roofs->singleOperationsPerSecond;
    const double twice = result.roofs->doubleOperationsPerSecond;
    const auto point = result.point();
    const double left = std::min(0.03, point ? point->operationsPerByte / 3 : 1);
    const double right = std::max(30 * single / memory, point ? 3 * point->operationsPerByte : 1);
    const double bottom = std::min(left * memory, point ? point->operationsPerSecond / 3 : single);
    ChartData chart{.x = {.title = TimePage::tr("Operations for a byte"),
                          .scale = ChartAxis::Scale::Decades,
                          .range = std::pair(left, right)},
                    .y = {.title = "FLOP/s",
                          .text = [](double rate) { return qtText(rateText(rate, "")); },
                          .scale = ChartAxis::Scale::Decades,
                          .range = std::pair(bottom, 6 * single)}};
    using enum ChartSeries::Style;
    chart.series = {
        {result.timing() != nullptr ? TimePage::tr("The measured roof") : TimePage::tr("The profile's roof"),
         Line,
         {{left, left * memory}, {single / memory, single}, {right, single}}},
        {"FP32", Guide, {{right / 2, single}, {right, single}}},
        {"FP64", Floor, {{twice / memory, twice}, {right, twice}}}};
    if (point) {
        chart.series.append({result.timing() != nullptr ? TimePage::tr("This kernel")
                                                        : TimePage::tr("This kernel, estimated"),
                             Mark,
                             {{point->operationsPerByte, point->operationsPerSecond}}});
    }
    return chart;
}

} // namespace

TimePage::TimePage(Workspace &workspace)
    : m_workspace(workspace)
    , m_button(new TaskButton(workspace, tr("Time it")))
    , m_operations(textField(tr("Operations"), {},
                             tr("A formula for the run's floating-point operations, such as 2 * "
                                "n^3. Without one, the simulator counts them.")))
    , m_bytes(textField(tr("Bytes"), {},
                        tr("A formula for the bytes that the run must move, such as 12 * n. "
                           "Without one, the simulator counts them.")))
    , m_state(paragraph())
    , m_times(paragraph())
    , m_estimateBar(new EstimateBar)
    , m_warnings(paragraph())
    , m_details(paragraph())
    , m_timeline(new PhaseChart)
    , m_roofline(new Chart(tr("Roofline")))
{
    m_times->setFont(boldFont());
    setFocusProxy(m_button);
    QBoxLayout *words = boxColumn(
        {createHeader(), {scrollingColumn({m_state, m_times, m_estimateBar, m_warnings, m_details}), 1}});
    flushRow(this, {{words, 9}, {m_roofline, 7}, {m_timeline, 5}});

    RunController &runs = workspace.runs;
    connect(m_button, &TaskButton::requested, this, &TimePage::begin);
    connect(m_button, &TaskButton::progressed, this,
            [this](const QString &text) { setParagraph(*m_state, text); });
    connect(&runs, &RunController::recorded, this, &TimePage::takeRun);
    connect(&runs, &RunController::stateChanged, this, &TimePage::showState);
    connect(&workspace.document, &Document::replaced, this, [this] {
        m_operations->clear();
        m_bytes->clear();
        clear();
    });
    clear();
}

QLayout *TimePage::createHeader()
{
    QBoxLayout *header = boxRow({m_button});
    for (QLineEdit *field : {m_operations, m_bytes}) {
        field->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        header->addWidget(field, field == m_operations ? 4 : 3);
        connect(field, &QLineEdit::returnPressed, m_button, &QPushButton::click);
    }
    return header;
}

void TimePage::begin()
{
    tools::BenchmarkOptions options{.run = m_button->runOptions(),
                                    .operations = m_operations->text().toStdString(),
                                    .bytes = m_bytes->text().toStdString()};
    if (const auto known = m_roofs.find(m_workspace.builder.device()->uuid); known != m_roofs.end()) {
        options.roofs = known->second;
    }
    const experiment::Experiment &current = m_workspace.document.experiment();
    m_button->begin(std::bind_front(tools::benchmark, current, options),
                    [this, current](const Benchmark &result) { take(result, current); });
}

void TimePage::take(const Benchmark &result, const experiment::Experiment &experiment)
{
    const Timing *timing = result.timing();
    m_timed = experiment;
    m_timedDevice = result.run.device ? result.run.device->id : DeviceId();
    if (result.roofs && timing != nullptr) {
        m_roofs[result.run.device->uuid] = *result.roofs;
    }
    QStringList warnings;
    if (result.run.error) {
        warnings.append(qtText(result.run.error->message()));
    }
    for (const std::string &warning : timing != nullptr ? timing->warnings() : std::vector<std::string>()) {
        warnings.append("⚠ " + qtText(warning));
    }
    setParagraph(*m_times, timing != nullptr ? timesText(*timing) : QString());
    setParagraph(*m_warnings, warnings.join('\n'));
    setParagraph(*m_details, detailsText(result));
    showEstimate(result.run);
    m_timeline->setPhases(tools::timelineOf(result.run));
    m_roofline->setData(rooflineOf(result));
    showState();
    if (timing != nullptr || (result.run.estimate() != nullptr && !result.run.error)) {
        emit timed(result.run, experiment);
    }
}

void TimePage::takeRun()
{
    const auto &run = m_workspace.runs.record();
    m_timeline->setPhases(run ? tools::timelineOf(*run) : std::vector<tools::Phase>());
    if (run && run->estimate() != nullptr && m_workspace.runs.isRecordCurrent()) {
        clear();
        m_timed = m_workspace.document.experiment();
        m_timedDevice = run->device->id;
        showEstimate(*run);
        showState();
    }
}

/// Its sentences go before the details that are there.
void TimePage::showEstimate(const experiment::RunRecord &run)
{
    m_estimateBar->setEstimate(run.estimate());
    if (run.estimate() == nullptr) {
        return;
    }
    QStringList sentences;
    for (const std::string &sentence : estimateSentences(*run.estimate())) {
        sentences.append(qtText(sentence));
    }
    setParagraph(*m_times, qtText(estimateHeading(*run.estimate(), run.device->id)));
    setParagraph(*m_details, (sentences.join(' ') + '\n' + m_details->text()).trimmed());
}

void TimePage::clear()
{
    m_timed.reset();
    for (QLabel *label : {m_times, m_warnings, m_details}) {
        setParagraph(*label, {});
    }
    m_estimateBar->setEstimate(nullptr);
    m_roofline->setData({.placeholder = tr("Time it places the kernel on the roofline.")});
    showState();
}

void TimePage::showState()
{
    if (m_button->isBusy()) {
        return;
    }
    const std::optional<DeviceInfo> &device = m_workspace.builder.device();
    const bool isGpu = device && !device->id.isSimulator();
    for (QWidget *control : QList<QWidget *>{m_button, m_operations, m_bytes}) {
        control->setEnabled(device.has_value());
    }
    QString text;
    if (m_timed) {
        const bool isCurrent =
            *m_timed == m_workspace.document.experiment() && device && device->id == m_timedDevice;
        text = isCurrent || m_times->isHidden() ? QString() : tr("From before the last change:");
    } else {
        text = isGpu ? tr("One launch says little. This warms the GPU up, and then times the kernel until "
                          "the median is steady.")
                     : tr("Without a GPU, the simulator estimates the time, and says what limits it.");
    }
    setParagraph(*m_state, text);
}

} // namespace warpglass::ui
