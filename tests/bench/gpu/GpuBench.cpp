// Warpglass's side of tests/bench/gpu/run. Each part prints one JSON object.

#include "core/base/Stopwatch.h"
#include "ui/backend/Backend.h"
#include "ui/widgets/DataGrid.h"
#include "ui/window/MainWindow.h"

#include <QtWidgets>

#include <fmt/format.h>

using namespace warpglass;
using namespace warpglass::experiment;

namespace {

const RunOptions onGpu{.device = DeviceId::gpu(0)};

double medianOf(const std::vector<double> &times)
{
    Samples samples;
    for (const double time : times) {
        samples.add(static_cast<float>(time));
    }
    return samples.median();
}

/// Its source differs from that of every other call.
Experiment saxpyOf(const std::string &count)
{
    const std::string source =
        fmt::format(R"(__global__ void saxpy(int n, float a, const float *x, float *y) {{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] += a * x[i] + {}.5f;
}})",
                    QRandomGenerator::global()->bounded(10'000'000));
    return {.source = {.text = source},
            .launches = {{.grid = "ceil(n / blockDim.x)",
                          .block = "256",
                          .arguments = {{"n", count}, {"a", "2"}, {"x", "iota(n)"}, {"y", "iota(n)"}}}}};
}

RunRecord finished(const QFuture<RunRecord> &future)
{
    RunRecord report = future.result();
    if (report.error) {
        qFatal("%s", report.error->message().c_str());
    }
    return report;
}

QJsonObject changedSource()
{
    Runner runner;
    finished(runner.run(saxpyOf("1024"), onGpu));
    QThread::sleep(2); // The spare worker opens the GPU meanwhile.
    std::vector<double> totals;
    std::vector<double> compiles;
    for (int round = 0; round < 21; ++round) {
        const Stopwatch watch;
        compiles.push_back(finished(runner.run(saxpyOf("1024"), onGpu)).times.compile);
        totals.push_back(watch.elapsed());
    }
    return {{"median_ms", medianOf(totals)}, {"compile_ms", medianOf(compiles)}};
}

/// Whatever a run spends besides filling, the kernel and the two copies is shared out between the copies.
QJsonObject largeCopies()
{
    Runner runner;
    finished(runner.run(saxpyOf("1024"), onGpu));
    QThread::sleep(2);
    const Experiment large{
        .source = {.text = "__global__ void last(int *data) { data[(1 << 28) - 1] += 1; }"},
        .launches = {{.arguments = {{"data", "iota(2^28)"}}}}};
    std::vector<double> inward;
    std::vector<double> outward;
    QJsonArray details;
    RunRecord held; // As the window holds the last result while the next is made.
    for (int round = 0; round < 9; ++round) {
        const Stopwatch watch;
        RunRecord report = finished(runner.run(large, onGpu));
        const auto &[compile, fill, job] = report.times;
        const double rest = watch.elapsed() - compile - fill - job.launches - job.copyIn - job.copyOut;
        inward.push_back(job.copyIn + rest / 2);
        outward.push_back(job.copyOut + rest / 2);
        details.append(QJsonArray{qRound(job.load), qRound(job.copyIn), qRound(job.copyOut), qRound(rest)});
        held = std::move(report);
    }
    const auto later = [](const std::vector<double> &times) {
        return medianOf({times.begin() + 2, times.end()});
    };
    return {{"first", QJsonObject{{"in_ms", inward.front()}, {"out_ms", outward.front()}}},
            {"later", QJsonObject{{"in_ms", later(inward)}, {"out_ms", later(outward)}}},
            {"load_in_out_rest_ms", details}};
}

void waitFor(const std::function<bool()> &condition)
{
    QTimer ticks;
    ticks.start(5);
    for (const QDeadlineTimer deadline(60'000); !condition();) {
        if (deadline.hasExpired()) {
            qFatal("The window did not get there.");
        }
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
}

/// The real window, which counts its grids' paints and times the longest gap in its event loop.
class WatchedWindow : public QObject
{
public:
    WatchedWindow()
    {
        qApp->installEventFilter(this);
        m_pulse.setTimerType(Qt::PreciseTimer);
        m_pulse.callOnTimeout([this] { m_longestGap = std::max(m_longestGap, m_sincePulse.lap()); });
        m_window.show();
    }

    /// `began` is the steady clock's reading when the process was started.
    QJsonObject start(std::chrono::nanoseconds began)
    {
        const auto sinceStart = [began] {
            return std::chrono::duration<double, std::milli>(
                       std::chrono::steady_clock::now().time_since_epoch() - began)
                .count();
        };
        QJsonObject moments;
        waitFor([this] { return m_workspace.document.revision() > 0 && m_windowPaints > 0; });
        moments["1_example_shown_ms"] = sinceStart();
        waitFor([this] { return m_workspace.builder.device().has_value(); });
        moments["2_gpu_listed_ms"] = sinceStart();
        waitFor([this] { return m_workspace.builder.program() && m_workspace.builder.isSettled(); });
        moments["3_compiled_and_filled_ms"] = sinceStart();
        return moments;
    }

    QJsonObject use()
    {
        start({});
        m_sincePulse.lap();
        m_pulse.start(1);
        QJsonObject figures;
        const auto step = [&](const QString &name, const std::function<void()> &work) {
            work();
            pause(100);
            figures["longest_stall_ms: " + name] = std::exchange(m_longestGap, 0);
        };
        step("first run", [this] {
            runToPaint();
            pause(2000);
        });
        step("runs",
             [&] { figures["run_to_paint_ms"] = medianOf(repeated(41, [this] { return runToPaint(); })); });
        step("changed sources", [this] { repeated(5, [this] { return openAndRun("1024"); }); });
        step("timing and a sweep", [this] { tune(); });
        step("device pages and test", [this] { inspect(); });
        step("two buffers of 1 GiB", [this] { repeated(2, [this] { return openAndRun("2^28"); }); });
        return figures;
    }

private:
    bool eventFilter(QObject *watched, QEvent *event) override
    {
        if (event->type() == QEvent::Paint) {
            ++m_windowPaints;
            m_gridPaints += qobject_cast<ui::DataGrid *>(watched->parent()) != nullptr ? 1 : 0;
        }
        return false;
    }

    static void pause(int milliseconds)
    {
        waitFor([end = QDeadlineTimer(milliseconds)] { return end.hasExpired(); });
    }

    static std::vector<double> repeated(int rounds, const std::function<double()> &work)
    {
        std::vector<double> times;
        for (int round = 0; round < rounds; ++round) {
            times.push_back(work());
            pause(50);
        }
        return times;
    }

    template <class Widget>
    Widget &find(const QString &name)
    {
        for (Widget *widget : m_window.findChildren<Widget *>()) {
            if (widget->accessibleName() == name || widget->property("text") == name) {
                return *widget;
            }
        }
        qFatal("There is no %s.", qPrintable(name));
    }

    void trigger(const QString &text)
    {
        for (QAction *action : m_window.findChildren<QAction *>()) {
            if (action->text().remove('&') == text) {
                action->trigger();
                pause(100);
                return;
            }
        }
        qFatal("There is no %s.", qPrintable(text));
    }

    /// Turns to each page, and on some presses a button and waits until it has its own text again.
    void visitPages(const QString &tabsName, const QMap<QString, QString> &buttons)
    {
        auto &tabs = find<QTabBar>(tabsName);
        for (int index = 0; index < tabs.count(); ++index) {
            tabs.setCurrentIndex(index);
            pause(1200);
            if (const QString name = buttons.value(tabs.tabText(index)); !name.isEmpty()) {
                auto &button = find<QPushButton>(name);
                button.click();
                waitFor([&] { return button.text() == name; });
                pause(100);
            }
        }
    }

    void tune()
    {
        trigger("Tune");
        find<QLineEdit>("Blocks").setText("32..1024*2");
        visitPages("Tuning pages", {{"Time", "Time it"}, {"Sweep", "Sweep"}, {"Compare", "Run on both"}});
        trigger("Basic");
    }

    void inspect()
    {
        trigger("Devices");
        visitPages("Device pages", {{"Test", "Test this GPU"}});
        trigger("Devices");
    }

    double runToPaint()
    {
        const Stopwatch watch;
        const auto reported =
            connect(&m_workspace.runs, &ui::RunController::recorded, this, [this] { m_gridPaints = 0; });
        m_workspace.runs.run();
        waitFor([this] { return !m_workspace.runs.isRunning() && m_gridPaints > 0; });
        disconnect(reported);
        if (m_workspace.runs.record()->error || m_workspace.runs.record()->device->id.isSimulator()) {
            qFatal("It did not run on a GPU: %s", m_workspace.runs.record()->verdict().c_str());
        }
        return watch.elapsed();
    }

    double openAndRun(const std::string &count)
    {
        m_workspace.document.replace(saxpyOf(count));
        waitFor([this] { return m_workspace.builder.program() && m_workspace.builder.isSettled(); });
        return runToPaint();
    }

    ui::Theme m_theme;
    ui::Backend m_backend;
    ui::Settings m_settings;
    ui::MainWindow m_window{m_backend, m_settings, m_theme, {}};
    ui::Workspace &m_workspace = m_window.workspace();
    QTimer m_pulse;
    Stopwatch m_sincePulse;
    double m_longestGap = 0;
    int m_windowPaints = 0;
    int m_gridPaints = 0;
};

QJsonObject figuresFor(const QStringList &words)
{
    const QString part = words.value(1);
    if (part == "source" || part == "copies") {
        return part == "source" ? changedSource() : largeCopies();
    }
    if (part == "start") {
        return WatchedWindow().start(std::chrono::nanoseconds(words.value(2).toLongLong()));
    }
    return WatchedWindow().use();
}

} // namespace

int main(int count, char **words)
{
    const QApplication application(count, words);
    const QTemporaryDir home;
    qputenv("XDG_CONFIG_HOME", home.path().toUtf8());
    qputenv("XDG_DATA_HOME", home.path().toUtf8());
    fmt::print("{}", QJsonDocument(figuresFor(QApplication::arguments())).toJson().toStdString());
}
