#include "tests/debug/DebugRig.h"

#include <fmt/format.h>
#include <random>

using namespace warpglass;
using namespace warpglass::test;

namespace {

constexpr int variableCount = 4;
constexpr int laneCount = 8;
using Values = std::array<int, variableCount>;

/// What a thread's variables hold as it comes to each plain statement, by line and in order.
using Visits = std::map<int, std::vector<Values>>;
using Action = std::function<void(Values &, Visits &)>;

/// Writes a random kernel, and with it a host function that does the same.
class ProgramWriter
{
public:
    explicit ProgramWriter(unsigned seed)
        : m_random(seed)
    {
        addLine("__device__ __forceinline__ void raise(int &v, int by) { v += by; }");
        addLine("__global__ void random(const int *in, int *out) {");
        addLine("int v0 = in[threadIdx.x], v1 = v0 * 3, v2 = 7, v3 = v0;");
        body = writeBlock(2, 7);
        // Some variables are dead by the end, which is when the compiler takes least care of them.
        addLine(fmt::format("out[threadIdx.x] = v{} + v{};\n}}", below(variableCount), below(variableCount)));
    }

    std::string source;
    Action body;

private:
    int below(int limit) { return static_cast<int>(m_random() % limit); }

    int addLine(const std::string &text)
    {
        source += text + '\n';
        return ++m_lines;
    }

    Action writeBlock(int depth, int statements)
    {
        std::vector<Action> actions;
        for (; statements > 0; --statements) {
            const int kind = below(depth > 0 ? 6 : 1);
            if (kind < 3) {
                actions.push_back(writeAssignment());
            } else {
                actions.push_back(kind == 3 ? writeLoop(depth) : writeBranch(depth));
            }
        }
        return [actions](Values &values, Visits &visits) {
            std::ranges::for_each(actions, [&](const Action &action) { action(values, visits); });
        };
    }

    Action writeAssignment()
    {
        const int to = below(variableCount);
        const int from = (to + 1 + below(variableCount - 1)) % variableCount;
        const int number = 1 + below(50);
        const int form = below(5);
        const std::array texts{fmt::format("{}", number), fmt::format("v{}", from),
                               fmt::format("v{} + {}", to, number),
                               fmt::format("(v{} + v{}) % 97", to, from)};
        const int line = addLine(form == 4 ? fmt::format("raise(v{}, {});", to, number)
                                           : fmt::format("v{} = {};", to, texts.at(form)));
        return [=](Values &values, Visits &visits) {
            visits[line].push_back(values);
            values[to] = std::array{number, values[from], values[to] + number,
                                    (values[to] + values[from]) % 97, values[to] + number}[form];
        };
    }

    Action writeBranch(int depth)
    {
        const int tested = below(variableCount);
        addLine(fmt::format("if ((v{} + threadIdx.x) % 2) {{", tested));
        const Action then = writeBlock(depth - 1, 1 + below(2));
        addLine("} else {");
        const Action otherwise = writeBlock(depth - 1, below(3));
        addLine("}");
        return [=, this](Values &values, Visits &visits) {
            ((values[tested] + lane) % 2 != 0 ? then : otherwise)(values, visits);
        };
    }

    Action writeLoop(int depth)
    {
        addLine("for (int i = 0; i < threadIdx.x % 3; ++i) {");
        const Action round = writeBlock(depth - 1, 1 + below(3));
        addLine("}");
        return [=, this](Values &values, Visits &visits) {
            for (int index = 0; index < lane % 3; ++index) {
                round(values, visits);
            }
        };
    }

    std::mt19937 m_random;
    int m_lines = 0;

public:
    int lane = 0; ///< The one that `body` stands for.
};

} // namespace

class VariablePropertyTest : public QObject
{
    Q_OBJECT

    /// Compares what the active lanes show with what they hold at their next visit to the line.
    void checkStop(const DebugRig &rig, std::array<Visits, laneCount> &visits, const std::string &source)
    {
        const DebugView &view = rig.view();
        for (int lane = 0; lane < laneCount; ++lane) {
            std::vector<Values> &due = visits[lane][view.location.line];
            if (view.lanes[lane].state != LaneState::Active || due.empty()) {
                continue;
            }
            for (int variable = 0; variable < variableCount; ++variable) {
                const auto row =
                    std::ranges::find(view.variables, fmt::format("v{}", variable), &VariableView::path);
                const bool isKnown =
                    row != view.variables.end() && row->values[lane].availability == Availability::Known;
                ++(isKnown ? m_known : m_unknown);
                QVERIFY2(!isKnown || row->values[lane].text == std::to_string(due.front()[variable]),
                         fmt::format("v{} in lane {} at line {} of\n{}", variable, lane, view.location.line,
                                     source)
                             .c_str());
            }
            due.erase(due.begin());
        }
    }

    int m_known = 0;
    int m_unknown = 0;

private slots:
    void aVariableShowsItsValueOrNone()
    {
        const int programs = std::max(qEnvironmentVariableIntValue("WARPGLASS_RANDOM_PROGRAMS"), 25);
        for (int seed = 0; seed < programs && !QTest::currentTestFailed(); ++seed) {
            ProgramWriter program(seed);
            std::array<Visits, laneCount> visits;
            for (program.lane = 0; program.lane < laneCount; ++program.lane) {
                Values values{program.lane, program.lane * 3, 7, program.lane};
                program.body(values, visits[program.lane]);
            }
            DebugRig rig(program.source, "block = 8\nargs.in = \"iota(8)\"\nargs.out = \"zeros(8)\"");
            for (; !rig.view().hasEnded && !QTest::currentTestFailed(); rig.step()) {
                checkStop(rig, visits, program.source);
            }
        }
        qInfo("%d values were shown, and %d were not available", m_known, m_unknown);
        QVERIFY(m_known > 2 * m_unknown);
    }
};

WARPGLASS_SUITE(VariablePropertyTest)
#include "VariablePropertyTest.moc"
