// Seeded properties of loads, stores and atomics, in every way that the simulator can run them.

#include "tests/sim/Rig.h"

#include <fmt/format.h>

#include <QtEndian>

#include <cstring>
#include <random>

using namespace warpglass;
using namespace warpglass::test;

namespace {

constexpr int bufferBytes = 1000;
constexpr int absent = 0x7f7f7f7f;

/// Each thread with an index reads that element, or adds its number to it, or writes its number there.
const char *const accessKernels = R"(
template <class T, bool inShared>
__device__ void touch(T *data, const int *indices, T *seen, int action, bool wide)
{
    __shared__ __align__(16) char bytes[1000];
    T *const elements = inShared ? reinterpret_cast<T *>(bytes) : data;
    for (int at = 0; inShared && threadIdx.x == 0 && at < 1000; ++at) {
        bytes[at] = reinterpret_cast<char *>(data)[at];
    }
    __syncthreads();
    const int index = indices[threadIdx.x];
    T *pointer = elements + index;
    asm volatile("" : "+l"(pointer));
    T mine;
    memset(&mine, threadIdx.x, sizeof mine);
    if (index == 0x7f7f7f7f) {
    } else if (action == 0) {
        if (wide) { seen[threadIdx.x] = *pointer; asm volatile(""); } else { seen[threadIdx.x] = elements[index]; }
    } else if (action == 1) {
        if (wide) { *pointer = mine; asm volatile(""); } else { elements[index] = mine; }
    } else if constexpr (sizeof(T) == 4) {
        if (wide) { atomicAdd(pointer, mine); asm volatile(""); } else { atomicAdd(&elements[index], mine); }
    }
    __syncthreads();
    for (int at = 0; inShared && threadIdx.x == 32 && at < 1000; ++at) {
        reinterpret_cast<char *>(data)[at] = bytes[at];
    }
}

#define KERNELS(bytes, T) \
    __global__ void global##bytes(T *d, int *i, T *s, int a, bool w) { touch<T, false>(d, i, s, a, w); } \
    __global__ void shared##bytes(T *d, int *i, T *s, int a, bool w) { touch<T, true>(d, i, s, a, w); }

KERNELS(1, signed char) KERNELS(2, short) KERNELS(4, unsigned) KERNELS(8, long long) KERNELS(16, int4)
)";

enum Action : int { Read, Write, Add };

/// Runs, broadcasts and strides, in whole warps and in parts, mostly near an end of the buffer.
std::vector<int> randomIndices(std::mt19937 &random, int elements)
{
    const auto pick = [&](std::initializer_list<int> choices) {
        return choices.begin()[random() % choices.size()];
    };
    const int period = pick({4, 8, 16, 32, 32, 32});
    const int stride = pick({1, 1, 1, 1, 0, 2, -1});
    const int rowStep = pick({0, 1, period, 40});
    const int start =
        pick({0, 1, -1, -5, 20, elements - 33, elements - 32, elements - 31, elements - 16, elements - 1});
    const auto present =
        static_cast<std::uint32_t>(pick({-1, -1, -1, -1, 0xff, -256, 0xffff0, static_cast<int>(random())}));
    std::vector<int> indices(33, absent);
    for (const unsigned lane : sim::LanesOf(present)) {
        indices[lane] =
            start + static_cast<int>(lane) / period * rowStep + static_cast<int>(lane) % period * stride;
    }
    if (random() % 3 == 0) {
        indices[random() % 32] = pick({0, elements - 1, elements, -1, 5000, -5000});
    }
    return indices;
}

struct Outcome
{
    std::vector<std::uint8_t> data = iota<std::uint8_t>(bufferBytes);
    std::vector<std::uint8_t> seen = std::vector<std::uint8_t>(32 * 16);
    std::uint64_t refused = 0;

    bool operator==(const Outcome &) const = default;
};

Outcome expected(const std::vector<int> &indices, int bytes, Action action)
{
    Outcome outcome;
    for (int lane = 0; lane < 32; ++lane) {
        if (indices[lane] < 0 || indices[lane] >= bufferBytes / bytes) {
            outcome.refused += indices[lane] != absent ? 1 : 0;
            continue;
        }
        std::uint8_t *element = &outcome.data[indices[lane] * bytes];
        if (action == Read) {
            std::memcpy(&outcome.seen[lane * bytes], element, bytes);
        } else if (action == Write) {
            std::memset(element, lane, bytes);
        } else {
            qToUnaligned(qFromUnaligned<std::uint32_t>(element) + lane * 0x01010101U, element);
        }
    }
    return outcome;
}

Outcome actual(Rig &rig, const std::string &kernel, std::vector<int> indices, Action action, bool byPointer)
{
    Outcome outcome;
    const auto launch =
        rig.run(kernel, {{1}, {33}}, {outcome.data, indices, outcome.seen, action, byPointer});
    for (const Finding &finding : launch.value().findings) {
        outcome.refused += finding.count;
    }
    return outcome;
}

} // namespace

class AccessTest : public QObject
{
    Q_OBJECT

private slots:
    void exactlyTheLanesInBoundsGetThrough()
    {
        const auto image = cudaModule(accessKernels);
        VERIFY_OK(image);
        Rig rig(image);
        std::mt19937 random(1);
        for (int trial = 0; trial < 1200; ++trial) {
            const int bytes = std::array{1, 2, 4, 4, 4, 8, 16}[random() % 7];
            const auto action = static_cast<Action>(random() % (bytes == 4 ? 3 : 2));
            const std::string kernel = fmt::format("{}{}", random() % 2 == 0 ? "global" : "shared", bytes);
            const bool byPointer = random() % 2 == 0;
            const std::vector<int> indices = randomIndices(random, bufferBytes / bytes);
            const Outcome wanted = expected(indices, bytes, action);
            for (const sim::LoweringOptions &way : waysToRun()) {
                rig.lowering = way;
                QVERIFY2(actual(rig, kernel, indices, action, byPointer) == wanted,
                         fmt::format("trial {}: {}, action {}, at {}", trial, kernel, int{action},
                                     fmt::join(indices, " "))
                             .c_str());
            }
        }
    }

    /// Pointers with random bits flipped reach every kind of address.
    void noPointerReachesTheHost()
    {
        Rig rig(cudaModule(R"(
            __constant__ int table[4];
            __global__ void poke(int *data, const unsigned long long *flips)
            {
                __shared__ int tile[8];
                int local[8];
                int *const starts[] = {data, tile, local, table, new int[4]};
                const int i = blockIdx.x * blockDim.x + threadIdx.x;
                int *place = reinterpret_cast<int *>(reinterpret_cast<size_t>(starts[i / 8 % 5]) ^ flips[i]);
                switch (blockIdx.x % 4) {
                case 0: *place = i; break;
                case 1: *reinterpret_cast<int4 *>(place) = make_int4(i, i, i, i); break;
                case 2: atomicMax(place, i); break;
                default: printf("%.9s", reinterpret_cast<char *>(place));
                }
            })"));
        std::mt19937_64 random(1);
        std::vector<std::uint64_t> flips(400 * 32);
        std::ranges::generate(flips, [&] {
            const std::uint64_t anyBit = 1ULL << random() % 64;
            const std::uint64_t lowBit = 1ULL << random() % 8;
            return anyBit | lowBit | random() % 4 << 62;
        });
        std::vector<int> data(8);
        rig.hostThreads = 1;
        for (const sim::LoweringOptions &way : waysToRun()) {
            rig.lowering = way;
            const auto outcome = rig.run("poke", {{400}, {32}}, {data, flips});
            VERIFY_OK(outcome);
            QCOMPARE(outcome->end, LaunchEnd::Faulted);
        }
    }
};

WARPGLASS_SUITE(AccessTest)
#include "AccessTest.moc"
