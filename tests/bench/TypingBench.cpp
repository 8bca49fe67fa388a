// Types a slip into the real editor, and times how long its mark takes to appear and then to go again.
// docs/performance.md has the figures.

#include "ui/backend/Backend.h"
#include "ui/document/Workspace.h"
#include "ui/editor/SourceEditor.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QTest>

#include <fmt/format.h>

using namespace warpglass;
using namespace warpglass::ui;

namespace {

constexpr int rounds = 15;

/// From the keystroke until the builder has compiled what it made and the editor has marked it.
double millisecondsAfter(Qt::Key key, SourceEditor &editor, const ExperimentBuilder &builder)
{
    QElapsedTimer timer;
    timer.start();
    QTest::keyClick(&editor, key);
    while (!builder.isCompilationCurrent()) {
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
    const bool isMarked = editor.markersAtLine(editor.caretPlace().line - 1) != 0;
    if (isMarked != (key != Qt::Key_Backspace)) {
        qFatal("The mark does not match the source.");
    }
    return static_cast<double>(timer.nsecsElapsed()) / 1e6;
}

std::string summaryOf(std::vector<double> times)
{
    const double first = times.front();
    times.erase(times.begin());
    std::ranges::sort(times);
    return fmt::format("first {:.0f} ms, then median {:.0f} and worst {:.0f}", first, times[times.size() / 2],
                       times.back());
}

void measure(std::string_view name, std::string source)
{
    Backend backend;
    Workspace workspace(backend);
    SourceEditor editor(workspace, workspace.document, {});
    workspace.document.replace({.source = {.text = std::move(source)}});
    if (!QTest::qWaitFor([&] { return workspace.builder.isCompilationCurrent(); }, 60'000)) {
        qFatal("Nothing was compiled.");
    }
    editor.setCursorPosition(editor.lines() - 1, 0);
    std::vector<double> slips;
    std::vector<double> fixes;
    for (int round = 0; round < rounds; ++round) {
        slips.push_back(millisecondsAfter(Qt::Key_Question, editor, workspace.builder));
        fixes.push_back(millisecondsAfter(Qt::Key_Backspace, editor, workspace.builder));
    }
    fmt::print("{}\n  error marked: {}\n  mark gone:    {}\n", name, summaryOf(slips), summaryOf(fixes));
}

} // namespace

int main(int count, char **words)
{
    const QApplication application(count, words);
    measure("small kernel", "__global__ void saxpy(int n, float a, const float *x, float *y) {\n"
                            "    int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
                            "    if (i < n) y[i] += a * x[i];\n}");
    measure("cooperative groups, fp16 and CUB",
            "#include <cooperative_groups.h>\n#include <cuda_fp16.h>\n#include <cub/block/block_reduce.cuh>\n"
            "__global__ void sum(const __half *x, float *out) {\n"
            "    const int i = cooperative_groups::this_thread_block().thread_rank();\n"
            "    *out = cub::BlockReduce<float, 128>().Sum(__half2float(x[i]));\n}");
}
