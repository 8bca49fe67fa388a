// Seeded kernels of nested branches, loops, jumps and calls, in which every lane goes its own way.

#include "tests/sim/Rig.h"

#include <fmt/format.h>

#include <functional>
#include <random>

using namespace warpglass;
using namespace warpglass::test;

namespace {

constexpr unsigned programThreads = 48;
constexpr int kernelCount = 24;

using Variables = std::array<std::uint32_t, 3>;
enum class Exit : std::uint8_t { Onward, Break, Continue, Return };

/// A piece of code: as CUDA, and as what it does to one thread.
struct Code
{
    std::string text;
    std::function<Exit(Variables &)> run;
};

class Author
{
public:
    /// Functions that later code may call are added to `functions`.
    Code sequence(int depth, bool inLoop)
    {
        const Code first = statement(depth, inLoop);
        const Code second = statement(depth, inLoop);
        return {first.text + second.text, [=](Variables &v) {
                    const Exit exit = first.run(v);
                    return exit == Exit::Onward ? second.run(v) : exit;
                }};
    }

    Code call(int depth)
    {
        const Code body = sequence(depth, false);
        const std::string name = fmt::format("f{}", ++m_functionCount);
        functions += fmt::format("__device__ {} void {}(unsigned *v) {{ {} }}\n",
                                 pick(3) == 0 ? "__noinline__" : "", name, body.text);
        return {name + "(v);", [=](Variables &v) {
                    body.run(v);
                    return Exit::Onward;
                }};
    }

    std::string functions;

private:
    unsigned pick(unsigned count) { return m_random() % count; }

    Code statement(int depth, bool inLoop)
    {
        switch (pick(depth == 0 ? 3 : 9)) {
        case 0:
        case 1:
            return assignment();
        case 2:
            return choice(leave(inLoop), assignment());
        case 3:
            return call(depth - 1);
        case 4:
        case 5:
            return loop(sequence(depth - 1, true));
        default: {
            const Code first = sequence(depth - 1, inLoop);
            return choice(first, sequence(depth - 1, inLoop));
        }
        }
    }

    Code assignment()
    {
        const unsigned to = pick(3);
        const unsigned from = pick(3);
        const unsigned factor = pick(1000) * 2 + 1;
        return {fmt::format("v[{0}] = v[{0}] * {2} + (v[{1}] >> 3) + 1;", to, from, factor),
                [=](Variables &v) {
                    v[to] = v[to] * factor + (v[from] >> 3) + 1;
                    return Exit::Onward;
                }};
    }

    Code leave(bool inLoop)
    {
        const auto exit = inLoop ? static_cast<Exit>(1 + pick(3)) : Exit::Return;
        return {std::array{"", "break;", "continue;", "return;"}[static_cast<int>(exit)],
                [=](Variables &) { return exit; }};
    }

    Code choice(const Code &first, const Code &second)
    {
        const unsigned tested = pick(3);
        const unsigned modulus = 2 + pick(4);
        return {fmt::format("if (v[{}] % {} == 0) {{ {} }} else {{ {} }}", tested, modulus, first.text,
                            second.text),
                [=](Variables &v) { return (v[tested] % modulus == 0 ? first : second).run(v); }};
    }

    Code loop(const Code &body)
    {
        const unsigned counted = pick(3);
        return {fmt::format("for (unsigned n = v[{}] % 5; n > 0; --n) {{ {} }}", counted, body.text),
                [=](Variables &v) {
                    Exit exit = Exit::Onward;
                    for (unsigned n = v[counted] % 5; n > 0 && exit != Exit::Break && exit != Exit::Return;
                         --n) {
                        exit = body.run(v);
                    }
                    return exit == Exit::Return ? exit : Exit::Onward;
                }};
    }

    std::mt19937 m_random{1};
    int m_functionCount = 0;
};

/// Between two random parts, the lanes must have met again, and exchange values across the block.
std::string kernelOf(int number, const Code &first, const Code &second)
{
    return fmt::format(R"(
        __global__ void k{}(unsigned *out)
        {{
            __shared__ unsigned tile[48];
            const unsigned t = threadIdx.x;
            unsigned v[3] = {{t, t * t, 7}};
            {}
            assert(__activemask() == (t < 32 ? ~0u : 0xffff));
            tile[t] = v[0];
            __syncthreads();
            v[1] += tile[47 - t];
            {}
            out[t] = v[0] ^ v[1] ^ v[2];
        }})",
                       number, first.text, second.text);
}

std::vector<std::uint32_t> resultsOf(const Code &first, const Code &second)
{
    std::vector<Variables> all;
    for (unsigned t = 0; t < programThreads; ++t) {
        first.run(all.emplace_back(Variables{t, t * t, 7}));
    }
    std::vector<std::uint32_t> results;
    for (unsigned t = 0; t < programThreads; ++t) {
        Variables v = all[t];
        v[1] += all[programThreads - 1 - t][0];
        second.run(v);
        results.push_back(v[0] ^ v[1] ^ v[2]);
    }
    return results;
}

} // namespace

class RandomProgramTest : public QObject
{
    Q_OBJECT

private slots:
    void giveWhatOneThreadAtATimeWould()
    {
        Author author;
        std::string kernels;
        std::vector<std::vector<std::uint32_t>> wanted;
        for (int number = 0; number < kernelCount; ++number) {
            const Code first = author.call(3);
            const Code second = author.call(2);
            kernels += kernelOf(number, first, second);
            wanted.push_back(resultsOf(first, second));
        }
        for (const bool debug : {false, true}) {
            Rig rig(cudaModule(author.functions + kernels, {.debug = debug}));
            for (int trial = 0; trial < 2 * kernelCount; ++trial) {
                rig.lowering.literal = trial % 2 == 1;
                std::vector<std::uint32_t> out(programThreads);
                VERIFY_FINISHES(rig.run(fmt::format("k{}", trial / 2), {{1}, {programThreads}}, {out}));
                QCOMPARE(out, wanted[trial / 2]);
            }
        }
    }
};

WARPGLASS_SUITE(RandomProgramTest)
#include "RandomProgramTest.moc"
