#include "core/base/Text.h"
#include "core/experiment/Runner.h"
#include "core/tools/lessons/Checker.h"
#include "core/tools/lessons/Course.h"
#include "tests/support/Suite.h"

#include <QRegularExpression>

#include <algorithm>

using namespace warpglass;
using namespace warpglass::experiment;
using namespace warpglass::tools;

namespace {

/// How an attempt should fail.
struct Failure
{
    Verdict verdict;
    std::string words; ///< Part of the assessment's text.
};

/// The solution, with `right` replaced in its source or in its launch.
struct Slip
{
    QString right;
    QString wrong;
    Failure failure;
};

struct Script
{
    std::string id;
    Failure starter;
    std::vector<Slip> slips;
};

using enum Verdict;

/// In the order of the course.
const std::vector<Script> scripts{
    {"hello",
     {WrongOutput, "lacks the line"},
     {{"threadIdx.x, blockIdx.x", "blockIdx.x, threadIdx.x", {WrongOutput, "Hello from"}}}},
    {"threads",
     {WrongValue, "out[32] is 0, but 1024 was expected"},
     {{"blockDim.x", "32", {WrongValue, "With blocks = 3, threads = 50: out[114] is -1"}},
      {"blockIdx.x * blockDim.x", "blockIdx.x", {WrongValue, "out[35] is 0"}}}},
    {"guards",
     {Verdict::Finding, "Line 5: Thread 4 of block 3 read x[100]"},
     {{"i < n", "i <= n", {Verdict::Finding, "read x[100]"}},
      {"i < n", "i < 100", {Verdict::Finding, "With n = 1, line 6"}}}},
    {"grid-stride",
     {WrongValue, "y[128] is 1000"},
     {{"gridDim.x * blockDim.x", "blockDim.x", {Verdict::Finding, "y[32]"}},
      {"int i = first; i < n; i += stride",
       "int i = 0; first == 0 && i < n; ++i",
       {OverBudget, "share the work"}}}},
    {"images",
     {WrongValue, "out[1][0] is 0"},
     {{"y * width", "y * height", {Verdict::Finding, "Line 9"}},
      {" && y < height", "", {Verdict::Finding, "has 1,260 elements"}}}},
    {"structs",
     {WrongValue, "balls[0].x is 0"},
     {{"ball.vy = -ball.vy;", "", {WrongValue, "balls[0].vy is -7"}},
      {"bounces += 1", "bounces = 1", {WrongValue, "].bounces is 1"}},
      {"float x, y;", "float y, x;", {WrongSignature, "move(int n, float dt, Ball *balls)"}}}},
    {"debugging", {WrongValue, "out[5] is 4, but 55"}, {}},
    {"launching", {Unfinished, "without waiting for it"}, {}},
    {"copies",
     {Verdict::Finding, "read the host's memory"},
     {{"    cudaFree(device);\n", "", {Unfinished, "cudaFree"}},
      {"triple<<<(n + 127) / 128, 128>>>(n, device);",
       "triple<<<1, 128>>>(n, device);",
       {WrongOutput, "last"}},
      {"    show(n, host);", "printf(\"last 60, sum 151167\\n\");", {WrongOutput, "last"}},
      {"    show(n, host);",
       "for (int i = 0; i < n; ++i) { host[i] = 3 * (i * i % 101); }\nshow(n, host);",
       {WrongMethod, "come from"}}}},
    {"errors", {Verdict::Finding, "no GPU allows more than 1,024"}, {}},
    {"managed", {Verdict::Finding, "read the host's memory"}, {}},
    {"timing", {Unfinished, "reads its clock without having waited"}, {}},
    {"atomics",
     {Verdict::Finding, "Should this be an atomic"},
     {{"atomicAdd(&bins[b], 1)",
       "atomicExch(&bins[b], bins[b] + 1)",
       {Verdict::Finding, "atomically updated"}},
      {"atomicAdd(&bins[b], 1);", "bins[b] += 1; // warpglass: ignore race", {Verdict::Finding, "an atomic"}},
      {"&bins[b]", "bins[b]", {CompileError, "Line 8"}}}},
    {"shared-memory",
     {Verdict::Finding, "Is a `__syncthreads()` missing"},
     {{"t == SIZE - 1", "t == SIZE", {Verdict::Finding, "tile[65]"}},
      {"tile[t] + tile[t + 1] + tile[t + 2]",
       "fetch(in, n, i - 1) + in[i] + fetch(in, n, i + 1)",
       {OverBudget, "Global load bytes"}}}},
    {"host-program",
     {Verdict::Finding, "enough dynamic shared memory"},
     {{"ceil(width / blockDim.x), ceil(height / blockDim.y)", "4, 3", {WrongValue, "a grid of (4, 3)"}},
      {"ceil(height / blockDim.y)", "height / blockDim.y", {WrongValue, "out[0][0] is 0"}},
      {"16, 16", "64, 32", {BadLaunch, "2,048 threads"}}}},
    {"reduction",
     {OverBudget, "Line 14: Shared load requests"},
     {{"        __syncthreads();", "", {Verdict::Finding, "__syncthreads()"}},
      {"half > 0", "half > 1", {WrongValue, "sums[0]"}},
      {"        __syncthreads();", "if (half > 32) { __syncthreads(); }", {Verdict::Finding, "part["}},
      {"__global__ void total(int n, const int *in, int *sums)\n{",
       "#include <cub/block/block_reduce.cuh>\n__global__ void total(int n, const int *in, int *sums)\n{ int "
       "j = blockIdx.x * SIZE + threadIdx.x; int sum = cub::BlockReduce<int, SIZE>().Sum(j < n ? in[j] : 0); "
       "if (threadIdx.x == 0) { sums[blockIdx.x] = sum; } return;",
       {WrongMethod, "a library (cub)"}}}},
    {"shuffles",
     {WrongValue, "sums[0] is 18, but 528"},
     {{"int value = i < n ? in[i] : 0;",
       "if (i >= n) return;\nint value = in[i];",
       {Verdict::Finding, "lane"}},
      {"step > 0", "step > 1", {WrongValue, "sums[0] is 256"}}}},
    {"scan",
     {WrongValue, "out[0][2] is 2, but 3"},
     {{"        __syncthreads();\n        sums[t]", "sums[t]", {Verdict::Finding, "sums["}},
      {"reach < SIZE", "reach < SIZE / 2", {WrongValue, "width = 251"}},
      {"        __syncthreads();\n        sums[t]",
       "if (reach >= 32) { __syncthreads(); }\nsums[t]",
       {Verdict::Finding, "sums["}},
      {"__global__ void scan(int width, const int *in, int *out)\n{",
       "#include <thrust/scan.h>\n#include <thrust/execution_policy.h>\n__global__ void scan(int width, "
       "const int *in, int *out)\n{ int at = blockIdx.x * width; if (threadIdx.x == 0) { "
       "thrust::inclusive_scan(thrust::seq, in + at, in + at + width, out + at); } return;",
       {WrongMethod, "a library (thrust"}}}},
    {"divergence",
     {OverBudget, "Line 11: Divergent branches"},
     {{"2 * lane + warp", "lane + 32 * warp", {OverBudget, "Divergent branches"}},
      {"2 * lane + warp", "2 * lane", {Verdict::Finding, "data[0]"}}}},
    {"coalescing",
     {OverBudget, "Line 11: Global load sectors"},
     {{"i % width", "i % height", {Verdict::Finding, "data["}}}},
    {"bank-conflicts",
     {OverBudget, "Line 18: Bank conflicts"},
     {{"[TILE][TILE + 1]", "[TILE + 1][TILE]", {OverBudget, "Bank conflicts"}},
      {"TILE + 1", "TILE + 2", {OverBudget, "Bank conflicts"}},
      {"= tile[x][y]", "= in[(top + x) * width + left + y]", {OverBudget, "loads coalesce"}}}},
    {"constant", {Unfinished, "cudaMemcpyToSymbol"}, {}},
    {"convolution", {OverBudget, "Global load bytes"}, {}},
    {"matrix-product",
     {OverBudget, "Global load requests"},
     {{"        }\n        __syncthreads();", "        }", {Verdict::Finding, "tileA"}},
      {"start < k", "start + TILE <= k", {WrongValue, "c[0][0]"}}}},
    {"occupancy",
     {OverBudget, "limited by shared memory"},
     {{"unsigned char", "signed char", {WrongValue, "out[0] is 127, but 255"}},
      {"__shared__ unsigned char", "unsigned char", {OverBudget, "local memory"}}}},
    {"streams", {Unfinished, "cudaMemcpyAsync"}, {}},
    {"thrust", {WrongMethod, "read none of the input"}, {}},
    {"tensor-cores", {OverBudget, "mma_sync"}, {}},
    {"project", {OverBudget, "Step 1"}, {}},
};

Experiment withSlip(Experiment experiment, const Slip &slip)
{
    experiment.launches.resize(std::max<std::size_t>(experiment.launches.size(), 1));
    Launch &launch = experiment.launches.front();
    for (std::string *text : {&experiment.source.text, &launch.grid, &launch.block}) {
        if (const std::size_t at = text->find(slip.right.toStdString()); at != std::string::npos) {
            text->replace(at, slip.right.size(), slip.wrong.toStdString());
            break;
        }
    }
    return experiment;
}

} // namespace

/// The built-in course. Making a checker also holds the solution against the formulas in the starter's
/// expectations, which were worked out apart from it.
class LessonsTest : public QObject
{
    Q_OBJECT

    void verifyFails(const Checker &checker, const Experiment &attempt, const Failure &failure)
    {
        const auto assessment = checker.assess(attempt, {m_runner});
        VERIFY_OK(assessment);
        QVERIFY2(assessment->verdict == failure.verdict, assessment->text().c_str());
        VERIFY_CONTAINS(assessment->text(), failure.words);
    }

    Runner m_runner;

private slots:
    void hasAScriptForEachLesson()
    {
        const auto course = loadCourse(builtInCourseFolder());
        VERIFY_OK(course);
        QVERIFY(std::ranges::equal(course->lessons, scripts, {}, &Lesson::id, &Script::id));
    }

    void everyLessonIsWhole()
    {
        const QRegularExpression deadLink(
            "\\]\\((?!diagram\\.svg\\)|show:(launch|threads|access|buffer|results|counters|host-code)\\))");
        const std::vector<Lesson> course = loadCourse(builtInCourseFolder())->lessons;
        for (const Lesson &lesson : course) {
            const bool isWhole =
                lesson.text.hints.size() >= 2 && !lesson.text.afterword.empty()
                && lesson.rules.cases.size() >= 2 && lesson.text.prediction
                && contains(lesson.text.body, "(diagram.svg)")
                && std::filesystem::exists(lesson.folder + "/diagram.svg")
                && contains(lesson.text.body, "## Worked example")
                && contains(lesson.text.afterword, "**Remember**")
                && (!lesson.starter.expectations.empty() || lesson.rules.printed != PrintedOrder::Unchecked);
            QVERIFY2(isWhole, lesson.id.c_str());
            QVERIFY2(!QString::fromStdString(lesson.text.body + lesson.text.bodyAfterPrediction
                                             + lesson.text.afterword)
                          .contains(deadLink),
                     lesson.id.c_str());
        }
    }

    void passesOnlyTheSolution_data()
    {
        QTest::addColumn<std::size_t>("index");
        for (std::size_t index = 0; index < scripts.size(); ++index) {
            QTest::newRow(scripts[index].id.c_str()) << index;
        }
    }

    void passesOnlyTheSolution()
    {
        QFETCH(std::size_t, index);
        const Script &script = scripts[index];
        const Lesson lesson = findCourse(script.id)->lessons.at(0);
        const auto checker = Checker::create(lesson, {m_runner});
        VERIFY_OK(checker);
        const Assessment solved = checker->assess(*lesson.solution, {m_runner}).value();
        QVERIFY2(solved.passed(), solved.text().c_str());
        verifyFails(*checker, lesson.starter, script.starter);
        for (const Slip &slip : script.slips) {
            verifyFails(*checker, withSlip(*lesson.solution, slip), slip.failure);
        }
    }

    /// A budget must not insist on the solution's own way.
    void passesOtherGoodAnswers()
    {
        const std::vector<std::pair<std::string, Slip>> others{
            {"guards", {"const int *x", "int *__restrict__ x"}},
            {"grid-stride",
             {"int i = first; i < n; i += stride", "int i = n - 1 - first; i >= 0; i -= stride"}},
            {"reduction",
             {"half = SIZE / 2; half > 0; half /= 2) {\n        if (t < half)",
              "half = 1; half < SIZE; half *= 2) {\n        if (t % (2 * half) == 0)"}},
            {"shuffles", {"__shfl_down_sync", "__shfl_xor_sync"}},
            {"occupancy", {"unsigned char", "short"}},
            {"host-program", {"16, 16", "32, 4"}},
            {"host-program", {"ceil(width / blockDim.x)", "width / blockDim.x + 1"}},
        };
        for (const auto &[id, change] : others) {
            const Lesson lesson = findCourse(id)->lessons.at(0);
            const Experiment attempt = withSlip(*lesson.solution, change);
            QVERIFY2(attempt != *lesson.solution, id.c_str());
            const Assessment assessment =
                Checker::create(lesson, {m_runner})->assess(attempt, {m_runner}).value();
            QVERIFY2(assessment.passed(), (id + ": " + assessment.text()).c_str());
        }
    }

    void takesNothingFromAnAttemptButItsSource()
    {
        const Lesson lesson = findCourse("guards")->lessons.at(0);
        Experiment attempt = lesson.starter;
        attempt.scalars["n"] = "128";
        attempt.launches.front().grid = "1";
        verifyFails(Checker::create(lesson, {m_runner}).value(), attempt, {Verdict::Finding, "x[100]"});
    }

    void noticesAChangedInput()
    {
        const Lesson lesson = findCourse("guards")->lessons.at(0);
        verifyFails(Checker::create(lesson, {m_runner}).value(),
                    withSlip(*lesson.solution, {"y[i] += x[i];", "y[i] += x[i]; ((int *)x)[i] = 0;"}),
                    {WrongValue, "x[1] is 0"});
    }
};

WARPGLASS_SUITE(LessonsTest)
#include "LessonsTest.moc"
