// Random programs of accesses and barriers. The race check keeps only a few recorded accesses, and takes
// short cuts for whole warps. It must agree with a comparison of every access against every other.

#include "tests/analysis/Inspecting.h"

#include <fmt/format.h>

#include <algorithm>
#include <random>

using namespace warpglass;
using namespace warpglass::experiment;
using namespace warpglass::test;

namespace {

constexpr auto patternSource = R"(
enum Action { ReadWord, WriteWord, ReadByte, WriteByte, Add, SyncWarp, SyncBlock };

__device__ __forceinline__ void play(const int *actions, const int *places, int *words, int *sums)
{
    const int thread = blockIdx.x * blockDim.x + threadIdx.x;
    char *bytes = reinterpret_cast<char *>(words);
    int sum = 0;
    for (int step = 0; actions[step] >= 0; ++step) {
        const int place = places[step * gridDim.x * blockDim.x + thread];
        if (actions[step] == SyncWarp) __syncwarp();
        if (actions[step] == SyncBlock) __syncthreads();
        if (place < 0) continue;
        if (actions[step] == ReadWord) sum += words[place / 4];
        if (actions[step] == WriteWord) words[place / 4] = 0x01010101u * (thread + 1);
        if (actions[step] == ReadByte) sum += bytes[place];
        if (actions[step] == WriteByte) bytes[place] = thread + 1;
        if (actions[step] == Add) atomicAdd(&words[place / 4], 1);
    }
    sums[thread] = sum;
}

__global__ void inGlobal(const int *actions, const int *places, int *words, int *sums)
{
    play(actions, places, words, sums);
}

__global__ void inShared(const int *actions, const int *places, int *words, int *sums)
{
    __shared__ int tile[512];
    play(actions, places, tile, sums);
}
)";

enum Action : int { ReadWord, WriteWord, ReadByte, WriteByte, Add, SyncWarp, SyncBlock };

constexpr int blockThreads = 64;
constexpr int allThreads = 2 * blockThreads;

struct Script
{
    bool isShared = false;
    std::vector<int> actions;
    std::vector<int> places; ///< For each step and thread a byte offset, or -1.
};

Script randomScript(std::mt19937 &dice)
{
    const auto pick = [&](std::initializer_list<int> choices) {
        return choices.begin()[dice() % choices.size()];
    };
    Script script{.isShared = pick({0, 1}) == 1};
    for (int steps = pick({2, 3, 5, 7}); steps > 0; --steps) {
        const int action = pick({ReadWord, ReadWord, WriteWord, WriteWord, ReadByte, WriteByte, Add, SyncWarp,
                                 SyncBlock, SyncBlock});
        const int stride = action == ReadWord || action == Add ? pick({4, 4, 0}) : pick({4, 4, 4, 1});
        const int start = pick({0, 0, 0, 0, 4, 128, 513});
        const int flip = pick({0, 0, 0, 0, 1, 32});
        const int begin = pick({0, 0, 0, 5, 32, 63, 64, 127});
        const int end = begin + pick({1, 7, 32, 64, 128, 128});
        script.actions.push_back(action);
        for (int thread = 0; thread < allThreads; ++thread) {
            const bool takesPart = thread >= begin && thread < end && action < SyncWarp;
            script.places.push_back(takesPart ? start + (thread ^ flip) * stride : -1);
        }
    }
    return script;
}

bool isRace(const Script &script, std::size_t one, std::size_t other)
{
    const auto actionOf = [&](std::size_t access) { return script.actions[access / allThreads]; };
    const auto isRead = [&](std::size_t access) {
        return actionOf(access) == ReadWord || actionOf(access) == ReadByte;
    };
    const auto isByte = [&](std::size_t access) {
        return actionOf(access) == ReadByte || actionOf(access) == WriteByte;
    };
    const auto shareA = [&](std::size_t group) {
        return one % allThreads / group == other % allThreads / group;
    };
    const auto liesBetween = [&](Action action) {
        return std::count(&script.actions[one / allThreads], &script.actions[other / allThreads], action)
               != 0;
    };
    const int unit = isByte(one) && isByte(other) ? 1 : 4;
    if (script.places[one] < 0 || script.places[other] < 0
        || script.places[one] / unit != script.places[other] / unit) {
        return false;
    }
    const bool conflicts = !(isRead(one) && isRead(other)) && (actionOf(one) != Add || actionOf(other) != Add)
                           && (shareA(blockThreads) || !script.isShared);
    const bool isOrdered = shareA(1) || (shareA(32) && liesBetween(SyncWarp))
                           || (shareA(blockThreads) && liesBetween(SyncBlock));
    return conflicts && !isOrdered;
}

bool hasRace(const Script &script)
{
    for (std::size_t later = 0; later < script.places.size(); ++later) {
        for (std::size_t earlier = 0; script.places[later] >= 0 && earlier < later; ++earlier) {
            if (script.places[earlier] / 4 == script.places[later] / 4 && isRace(script, earlier, later)) {
                return true;
            }
        }
    }
    return false;
}

} // namespace

class RacePropertyTest : public QObject
{
    Q_OBJECT

private slots:
    void agreesWithComparingAllPairs()
    {
        constexpr int scripts = 600;
        Runner runner;
        std::mt19937 dice(1);
        int racy = 0;
        for (int number = 0; number < scripts; ++number) {
            const Script script = randomScript(dice);
            const Launch launch{
                .kernel = script.isShared ? "inShared" : "inGlobal",
                .grid = "2",
                .block = "64",
                .arguments = {{"actions", fmt::format("[{}, -1]", fmt::join(script.actions, ", "))},
                              {"places", fmt::format("[{}]", fmt::join(script.places, ", "))},
                              {"words", "zeros(512)"},
                              {"sums", "zeros(128)"}}};
            const Experiment experiment{.source = {"script.cu", patternSource}, .launches = {launch}};
            const auto findings =
                runner.run(experiment, {.analyses = {.check = true}}).result().outcome.value().findings;
            const bool isFound = std::ranges::count(findings, FindingKind::Race, &Finding::kind) != 0;
            QVERIFY2(isFound == hasRace(script),
                     fmt::format("Script {}: {}", number, textOf(findings)).c_str());
            racy += isFound ? 1 : 0;
        }
        QVERIFY(racy > scripts / 5 && racy < scripts * 4 / 5);
    }
};

WARPGLASS_SUITE(RacePropertyTest)
#include "RacePropertyTest.moc"
