#include "core/sim/run/Scheduler.h"
#include "tests/sim/Rig.h"

#include <random>

using namespace warpglass;
using namespace warpglass::test;

namespace {

/// Has divergence, barriers, calls, recursion, the heap, output, the clock, and blocks that wait.
const char *const busy = R"(
__device__ int depth(int n) { return n == 0 ? 0 : 1 + depth(n / 2); }

__global__ void busy(volatile int *data)
{
    __shared__ int tile[40];
    const int t = threadIdx.x;
    int *chunk = new int(depth(t));
    tile[t] = t % 3 == 0 ? *chunk : clock();
    __syncthreads();
    if (t == 0) {
        while (blockIdx.x + 1 < gridDim.x && data[blockIdx.x + 1] == 0) {}
        data[blockIdx.x] = 1;
        printf("block %d\n", blockIdx.x);
    }
    data[4 + blockIdx.x * 40 + t] = tile[39 - t] + __shfl_xor_sync(~0u, *chunk, 1);
    delete chunk;
})";

/// A launch that is stepped by hand, as a debugger would.
class SteppedLaunch
{
public:
    struct Checkpoint
    {
        sim::Scheduler scheduler;
        sim::LaunchLog log;
        sim::Heap heap;
        std::vector<std::byte> data;
    };

    explicit SteppedLaunch(const ModuleImage &image)
        : m_module(sim::LoadedModule::load(m_memory, image).value())
        , m_data(m_memory.allocate({(4 + 3 * 40) * sizeof(int)}).value())
        , m_kernel(m_module->decode("busy", {.literal = true}).value())
        , m_launch(
              sim::LaunchState::prepare(
                  m_kernel, m_memory, {"busy", {{3}, {40}}, {RigArgument(m_data->address()).bytes}, false, 1})
                  .value())
        , m_scheduler(*m_launch)
    {}

    /// Returns how many steps it took before the end.
    int advance(int steps, sim::StepSize pace)
    {
        int taken = 0;
        while (taken < steps && m_scheduler.advance(pace)) {
            ++taken;
        }
        return taken;
    }

    Checkpoint save()
    {
        Checkpoint checkpoint{m_scheduler, m_launch->log(), m_memory.heap(),
                              std::vector<std::byte>(m_data->size())};
        std::ranges::copy(bytes(), checkpoint.data.begin());
        return checkpoint;
    }

    void restore(const Checkpoint &checkpoint)
    {
        m_scheduler = checkpoint.scheduler;
        m_launch->log() = checkpoint.log;
        m_memory.heap() = checkpoint.heap;
        std::ranges::copy(checkpoint.data, bytes().begin());
    }

    /// The output, the memory and the registers.
    std::string state()
    {
        LaunchOutcome outcome = m_launch->outcome();
        const auto append = [&](const auto &values) {
            outcome.output.append(reinterpret_cast<const char *>(values.data()),
                                  std::span(values).size_bytes());
        };
        append(save().data);
        for (const sim::Block &block : m_scheduler.residents()) {
            append(block.registers);
            append(block.shared);
        }
        return outcome.output;
    }

private:
    std::span<std::byte> bytes() const
    {
        const sim::HostExtent &extent =
            m_memory.extents()[sim::address::numberOf(static_cast<std::uint64_t>(m_data->address()))];
        return {extent.data, extent.bytes};
    }

    sim::Memory m_memory;
    std::unique_ptr<sim::LoadedModule> m_module;
    std::unique_ptr<Allocation> m_data;
    sim::Kernel m_kernel;
    std::unique_ptr<sim::LaunchState> m_launch;
    sim::Scheduler m_scheduler;
};

constexpr int toTheEnd = 10'000'000;

} // namespace

class CheckpointTest : public QObject
{
    Q_OBJECT

private slots:
    void initTestCase() { VERIFY_OK(m_image); }

    void steppingChangesNothing()
    {
        SteppedLaunch stepped(*m_image);
        SteppedLaunch whole(*m_image);
        QVERIFY(stepped.advance(toTheEnd, sim::StepSize::OneOp)
                > 50 * whole.advance(toTheEnd, sim::StepSize::Slice));
        QVERIFY(whole.state().starts_with("block 0\nblock 1\nblock 2\n"));
        QVERIFY(stepped.state() == whole.state());
    }

    void copiesResumeAsTheOriginalDid()
    {
        const int steps = SteppedLaunch(*m_image).advance(toTheEnd, sim::StepSize::OneOp);
        std::mt19937 random(1);
        for (int trial = 0; trial < 8; ++trial) {
            SteppedLaunch launch(*m_image);
            const int before = std::uniform_int_distribution(0, steps - 1)(random);
            const int after = std::uniform_int_distribution(1, steps - before)(random);
            launch.advance(before, sim::StepSize::OneOp);
            const SteppedLaunch::Checkpoint checkpoint = launch.save();
            launch.advance(after, sim::StepSize::OneOp);
            const std::string original = launch.state();
            launch.advance(toTheEnd, sim::StepSize::Slice);
            launch.restore(checkpoint);
            QCOMPARE(launch.advance(after, sim::StepSize::OneOp), after);
            QVERIFY(launch.state() == original);
        }
    }

private:
    Result<ModuleImage> m_image = cudaModule(busy, {.debug = true});
};

WARPGLASS_SUITE(CheckpointTest)
#include "CheckpointTest.moc"
