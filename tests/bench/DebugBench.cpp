// Debugs a tiled product of two 256 × 256 matrices in the real window, and times each request until the
// window has been repainted. docs/performance.md has the figures.

#include "core/base/Wording.h"
#include "ui/backend/Backend.h"
#include "ui/document/CellExplanation.h"
#include "ui/document/DebugSession.h"
#include "ui/window/MainWindow.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QTemporaryDir>
#include <QTest>

#include <fmt/format.h>

#include <random>

using namespace warpglass;
using namespace warpglass::ui;

namespace {

constexpr std::uint64_t side = 256;

class Bench
{
public:
    Bench()
    {
        m_window.show();
        waitUntil([this] { return m_workspace.builder.program() && m_workspace.builder.isSettled(); });
        m_workspace.runs.setChecking(false);
        m_workspace.builder.chooseDevice(DeviceId::simulator());
        m_workspace.document.change("Enlarge", [](experiment::Experiment &experiment) {
            experiment.expectations.clear();
            for (const char *extent : {"m", "n", "k"}) {
                experiment.launches.front().arguments[extent] = std::to_string(side);
            }
        });
        waitUntil([this] { return m_workspace.builder.isSettled(); });
    }

    void run()
    {
        DebugSession &debugging = m_workspace.debugging();
        time("a plain run", 5, [this] { m_workspace.runs.run(); });
        time("a cell's explanation", 20,
             [this] { m_workspace.selection.pickCell(BufferCell{"c", {anyElement()}}); });
        time("starting at a cell", 1, [&] { debugging.debugCell({"c", side * side / 2}); });
        for (const auto &[name, party] :
             {std::pair("warp", moves::StepScope::Warp), std::pair("block", moves::StepScope::Block)}) {
            const moves::ToThread pick{{party == moves::StepScope::Warp ? 200U : 50U, 100}};
            time("picking another block", 1, [&] { debugging.perform(pick); });
            for (const auto &[way, direction] : {std::pair("forward", moves::Direction::Forward),
                                                 std::pair("back", moves::Direction::Back)}) {
                const moves::Step step{moves::StepKind::Over, direction, party};
                time(fmt::format("a {}'s step {}", name, way), 200, [&] { debugging.perform(step); });
            }
        }
        const auto length = static_cast<std::uint64_t>(debugging.stop()->view.horizon);
        time("a jump on the timeline", 100,
             [&] { debugging.perform(moves::ToMoment{Moment{m_random() % length}}); });
        fmt::print("{}, with {} of checkpoints\n", countText(length, "instruction"),
                   bytesText(debugging.stop()->view.checkpointBytes));
    }

private:
    std::uint64_t anyElement() { return m_random() % (side * side); }

    static void waitUntil(const std::function<bool()> &isDone)
    {
        while (!isDone()) {
            QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        }
    }

    void time(std::string_view what, int rounds, const std::function<void()> &request)
    {
        std::vector<double> times;
        for (int round = 0; round < rounds; ++round) {
            QElapsedTimer timer;
            timer.start();
            request();
            waitUntil([this] {
                return !m_workspace.runs.isRunning() && !m_workspace.cellExplanation().isBusy()
                       && !m_workspace.debugging().isBusy();
            });
            // The panels ask for a repaint in the first pass, and get it in the second.
            QCoreApplication::processEvents();
            QCoreApplication::processEvents();
            times.push_back(static_cast<double>(timer.nsecsElapsed()) / 1e6);
        }
        std::ranges::sort(times);
        fmt::print("{:<28} median {:7.1f} ms, worst {:7.1f} ms of {}\n", what, times[times.size() / 2],
                   times.back(), rounds);
    }

    std::mt19937_64 m_random{1};
    Theme m_theme;
    Backend m_backend;
    Settings m_settings;
    MainWindow m_window{m_backend, m_settings, m_theme, ":/examples/matmul/matmul.warp.toml"};
    Workspace &m_workspace = m_window.workspace();
};

} // namespace

int main(int count, char **words)
{
    const QTemporaryDir home;
    qputenv("XDG_CONFIG_HOME", home.path().toUtf8());
    qputenv("XDG_DATA_HOME", home.path().toUtf8());
    const QApplication application(count, words);
    Bench().run();
}
