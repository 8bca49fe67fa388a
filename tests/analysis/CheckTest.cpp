// Runs the kernels in kernels/ with and without their defects. twins.cuh says how they are marked.

#include "tests/analysis/Inspecting.h"

#include <QRegularExpression>

#include <fmt/format.h>

#include <algorithm>

using namespace warpglass;
using namespace warpglass::experiment;
using namespace warpglass::test;

namespace {

struct Mark
{
    bool isNote = false;
    std::string kind;
    int line = 0;
    std::string words;

    bool isAbout(const Finding &finding) const
    {
        return kindWord(finding.kind) == kind
               && (finding.location.lineInSource() == line || finding.otherLocation.lineInSource() == line);
    }
};

struct MarkedKernel
{
    Launch launch;
    std::vector<Mark> marks;
};

std::map<std::string, MarkedKernel> kernelsIn(const std::string &source)
{
    const QRegularExpression heading(R"(void (\w+)\(int \*(\w*)\) // <<<(\d+), (\d+)(?:, (\d+))?>>>)");
    const QRegularExpression marking(R"(// (finds|notes) ([\w-]+)(?: in (\w+))?: (.*))");
    std::map<std::string, MarkedKernel> kernels;
    std::string current;
    int line = 0;
    for (const QString &text : QString::fromStdString(source).split('\n')) {
        ++line;
        if (const auto match = heading.match(text); match.hasMatch()) {
            const auto part = [&](int number) { return match.captured(number).toStdString(); };
            current = part(1);
            kernels[current].launch = {
                current, part(3), part(4), part(5), {{part(2).empty() ? "arg0" : part(2), "data"}}};
        } else if (const auto mark = marking.match(text); mark.hasMatch()) {
            const auto part = [&](int number) { return mark.captured(number).toStdString(); };
            kernels[part(3).empty() ? current : part(3)].marks.push_back(
                {part(1) == "notes", part(2), line, part(4)});
        }
    }
    return kernels;
}

/// Nothing if the outcome has just the findings that are marked, and at least the notes.
std::string mismatchOf(const JobOutcome &outcome, const std::vector<Mark> &marks, bool isFixed)
{
    bool isRight = std::ranges::all_of(outcome.findings, [&](const Finding &finding) {
        return !isFixed && std::ranges::any_of(marks, [&](const Mark &mark) {
            return !mark.isNote && mark.isAbout(finding);
        });
    });
    for (const Mark &mark : marks) {
        const bool isFound =
            std::ranges::any_of(mark.isNote ? outcome.notes : outcome.findings, [&](const Finding &finding) {
                return mark.isAbout(finding)
                       && (isFixed || finding.message.find(mark.words) != std::string::npos);
            });
        isRight = isRight && isFound != isFixed;
    }
    isRight = isRight && std::ranges::count(outcome.notes, FindingKind::Unchecked, &Finding::kind) == 0;
    return isRight ? ""
                   : fmt::format("findings:\n{}notes:\n{}", textOf(outcome.findings), textOf(outcome.notes));
}

} // namespace

class CheckTest : public QObject
{
    Q_OBJECT

    RunRecord check(const Experiment &experiment)
    {
        return m_runner.run(experiment, {.timeout = std::chrono::minutes(1), .analyses = {.check = true}})
            .result();
    }

    std::string mismatchesIn(Experiment experiment, bool isFixed)
    {
        const auto kernels = kernelsIn(experiment.source.text);
        std::string mismatches = kernels.empty() ? "There are no kernels." : "";
        for (const auto &[name, kernel] : kernels) {
            experiment.launches = {kernel.launch};
            const RunRecord report = check(experiment);
            const std::string mismatch =
                report.outcome ? mismatchOf(*report.outcome, kernel.marks, isFixed) : report.verdict();
            mismatches += mismatch.empty() ? "" : fmt::format("\n{}: {}", name, mismatch);
        }
        return mismatches;
    }

    Runner m_runner;

private slots:
    void findsEachDefectAndClearsItsTwin_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<bool>("isFixed");
        for (const char *name : {"bounds", "races", "flags", "copies", "halves", "unset", "barriers"}) {
            QTest::addRow("%s", name) << name << false;
            QTest::addRow("%s, fixed", name) << name << true;
        }
    }

    void findsEachDefectAndClearsItsTwin()
    {
        QFETCH(QString, name);
        QFETCH(bool, isFixed);
        Experiment experiment = experimentOn(fmt::format("tests/analysis/kernels/{}.cu", name.toStdString()));
        experiment.options.defines = {isFixed ? "FIXED" : "BROKEN"};
        experiment.buffers = {{"data", "iota(1024)"}};
        const std::string mismatches = mismatchesIn(experiment, isFixed);
        QVERIFY2(mismatches.empty(), mismatches.c_str());
    }

    void findsNothingInTheSimulatorsOwnKernels_data()
    {
        QTest::addColumn<QString>("name");
        for (const char *name :
             {"memory", "calls", "atomics", "warps", "lessons", "groups", "libcu", "cub", "curand"}) {
            QTest::newRow(name) << name;
        }
    }

    void findsNothingInTheSimulatorsOwnKernels()
    {
        QFETCH(QString, name);
        Experiment experiment = experimentOn(fmt::format("tests/sim/kernels/{}.cu", name.toStdString()));
        experiment.buffers = {{"data", "zeros(262144)"}};
        const std::string mismatches = mismatchesIn(experiment, true);
        QVERIFY2(mismatches.empty(), mismatches.c_str());
    }

    void launchesOrderAccessesAndRepeatsCountOnce()
    {
        constexpr auto source =
            "__global__ void shift(const int *in, int *out) { out[blockIdx.x] = in[1 - blockIdx.x]; }";
        Experiment experiment = experimentOf(source, R"(
            buffers = {in = [1, 2], out = [0, 0]}
            launch = {grid = 2, block = 1, repeat = 5, swap = ['in', 'out']})");
        VERIFY_CONTAINS(check(experiment).verdict(), "Ran on the simulator");

        experiment = experimentOf(
            source, "launch = {grid = 2, block = 1, repeat = 5, args = {in = 'out', out = [0, 0]}}");
        const std::vector<Finding> findings = check(experiment).outcome.value().findings;
        QCOMPARE(findings.size(), 1);
        QCOMPARE(findings.front().count, 1);
    }

    void paddingMayBeStoredButAFieldMayNot()
    {
        constexpr auto source = R"(struct Body { int id; double mass; };
            __global__ void make(Body *bodies, bool weighs) {
                Body body;
                body.id = 1;
                if (weighs) body.mass = 2;
                memcpy(bodies, &body, sizeof body);
            })";
        const auto findingsWith = [&](std::string_view weighs) {
            const auto toml =
                fmt::format("launch.block = 1\nlaunch.args = {{bodies = 'zeros(1)', weighs = {}}}", weighs);
            return textOf(check(experimentOf(source, toml)).outcome.value().findings);
        };
        QCOMPARE(findingsWith("true"), "");
        VERIFY_CONTAINS(findingsWith("false"), "uninitialized at 6: Thread 0 of block 0 read body before");
    }

    void aRacyRunKeepsItsResultsAndItsVerdicts()
    {
        const RunRecord report =
            check(experimentOf("__global__ void count(int *x) { *x += 1; }",
                               "launch = {grid = 2, block = 1, args.x = [0]}\nexpect.x = [2]"));
        QCOMPARE(report.error.value().code, ErrorCode::KernelFault);
        QCOMPARE(contentsOf(report.results, "x"), "2");
        QVERIFY(report.expectations.at(0).passed());
        const Finding &race = report.outcome->findings.at(0);
        QCOMPARE(race.thread.value().block.x, 1);
        QCOMPARE(race.buffer, "x");
        QCOMPARE(race.index.value(), 0);
    }
};

WARPGLASS_SUITE(CheckTest)
#include "CheckTest.moc"
