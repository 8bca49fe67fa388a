// simulator-bench [speed] [cores] [size] [memory] [halt] measures the simulator. docs/performance.md has the
// method.

#include "core/compile/Compiler.h"
#include "core/platform/ChildProcess.h"
#include "core/platform/Host.h"
#include "core/sim/Simulator.h"
#include "core/sim/simd/VectorHandlers.h"
#include "tests/bench/simulator/Workloads.h"

#include <fmt/format.h>
#include <malloc.h>
#include <sys/resource.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <fstream>
#include <map>
#include <set>
#include <sstream>
#include <thread>

using namespace warpglass;
using namespace warpglass::bench;

namespace {

/// One figure for each workload.
using Figures = std::vector<double>;

template <class T>
T orThrow(Result<T> result)
{
    if (!result) {
        throw std::runtime_error(result.error().message());
    }
    if constexpr (!std::is_void_v<T>) {
        return std::move(*result);
    }
}

template <class T>
std::vector<std::byte> argument(T value)
{
    const auto bytes = std::as_bytes(std::span(&value, 1));
    return {bytes.begin(), bytes.end()};
}

ModuleImage compiled(const std::string &source)
{
    const Compilation compilation = orThrow(compile::Compiler().compile({.source = {.text = source}}));
    orThrow(compilation.check());
    return compilation.image;
}

/// A workload on a simulator of its own.
class Trial
{
public:
    Trial(const Workload &workload, unsigned hostThreads)
        : m_module(orThrow(m_device->load(kernels())))
        , m_input(orThrow(m_device->allocate({workload.input.size()})))
        , m_output(orThrow(m_device->allocate({workload.outputBytes})))
        , m_call{workload.name,
                 workload.shape,
                 {argument(workload.n), argument(m_input->address()), argument(m_output->address())},
                 false,
                 hostThreads}
    {
        orThrow(m_input->write(workload.input));
        launch();
        std::vector<std::byte> bytes(workload.outputBytes);
        orThrow(m_output->read(bytes));
        if (bytes != workload.wantedOutput()) {
            throw std::runtime_error(workload.name + " gave a wrong result");
        }
    }

    double launch() { return orThrow(m_module->launch(m_call, {})).milliseconds; }

private:
    static const ModuleImage &kernels()
    {
        static const ModuleImage image = compiled(kernelSource());
        return image;
    }

    std::unique_ptr<Device> m_device = sim::openSimulator();
    std::unique_ptr<Module> m_module;
    std::unique_ptr<Allocation> m_input;
    std::unique_ptr<Allocation> m_output;
    KernelCall m_call;
};

/// The functions that give times give milliseconds for each unit of work.
Figures simulatorTimes(const std::vector<Workload> &all, unsigned hostThreads)
{
    Figures times;
    for (const Workload &workload : all) {
        Trial trial(workload, hostThreads);
        times.push_back(bestOf(5, [&] { return trial.launch(); }) / workload.work);
    }
    return times;
}

/// Simulators that share nothing, all at once, show how much the machine's cores can give.
Figures separateTimes(const std::vector<Workload> &all, unsigned simulators)
{
    Figures times;
    for (const Workload &workload : all) {
        std::deque<Trial> trials;
        while (trials.size() < simulators) {
            trials.emplace_back(workload, 1);
        }
        const auto launchAll = [&] {
            std::vector<std::jthread> threads;
            std::ranges::transform(trials, std::back_inserter(threads),
                                   [](Trial &trial) { return std::jthread([&trial] { trial.launch(); }); });
        };
        times.push_back(bestOf(5, [&] { return millisecondsOf(launchAll); }) / workload.work / simulators);
    }
    return times;
}

Figures loopTimes(const std::vector<Workload> &all)
{
    Figures times;
    for (const Workload &workload : all) {
        std::vector<std::byte> output(workload.outputBytes);
        const auto loop = [&] { workload.loop(workload.n, workload.input.data(), output.data()); };
        times.push_back(bestOf(5, [&] { return millisecondsOf(loop); }) / workload.work);
    }
    return times;
}

/// Empty unless `command` runs opencl-bench on the platform of that name.
Figures openClTimes(std::string_view platformName, std::vector<std::string> command, double scale, int runs)
{
    command.insert(command.end(),
                   {platform::programFolder() / "opencl-bench", std::to_string(scale), std::to_string(runs)});
    const auto process = platform::ChildProcess::start(command);
    const std::string output = process ? (*process)->readToEnd() : "";
    if (!process || !(*process)->hasSucceeded() || !output.starts_with(platformName)) {
        return {};
    }
    std::istringstream numbers(output.substr(platformName.size()));
    return {std::istream_iterator<double>(numbers), {}};
}

void printHeading(std::string_view title, const std::vector<Workload> &all)
{
    fmt::print("\n{:<36}", title);
    for (const Workload &workload : all) {
        fmt::print("{:>11}", workload.name);
    }
    fmt::print("{:>11}\n", "geo. mean");
}

void printRatios(std::string_view name, const Figures &over, const Figures &under)
{
    fmt::print("{:<36}", name);
    if (over.size() != under.size()) {
        fmt::print("did not run\n");
        return;
    }
    double product = 1;
    for (std::size_t index = 0; index < over.size(); ++index) {
        fmt::print("{:11.2f}", over[index] / under[index]);
        product *= over[index] / under[index];
    }
    fmt::print("{:11.2f}\n", std::pow(product, 1.0 / static_cast<double>(over.size())));
}

void compareSpeed()
{
    const std::vector<Workload> all = workloads(1);
    const Figures loops = loopTimes(all);
    printHeading("Time over a C++ loop's, one thread", all);
    for (const sim::InstructionSet set : sim::instructionSets) {
        if (sim::isAvailable(set)) {
            const std::string name(nameOf(set));
            setenv("WARPGLASS_SIMD", name.c_str(), 1);
            printRatios("simulator, " + name, simulatorTimes(all, 1), loops);
        }
    }
    printRatios("PoCL", openClTimes("Portable Computing Language", {"env", "POCL_MAX_PTHREAD_COUNT=1"}, 1, 5),
                loops);
    printRatios("Oclgrind", openClTimes("Oclgrind", {"oclgrind", "--num-threads", "1"}, 1.0 / 64, 1), loops);
}

void compareCores()
{
    constexpr double scale = 16;
    const std::vector<Workload> all = workloads(scale);
    const Figures alone = simulatorTimes(all, 1);
    printHeading("Speed over one thread's", all);
    for (const unsigned cores : std::set{2U, platform::hostCores()}) {
        printRatios(fmt::format("{} threads", cores), alone, simulatorTimes(all, cores));
        printRatios(fmt::format("{} separate simulators", cores), alone,
                    separateTimes(workloads(scale / cores), cores));
    }
}

void compareSizes()
{
    const std::vector<Workload> all = workloads(1);
    printHeading("Time for each element", all);
    printRatios("with ten times as many", simulatorTimes(workloads(10), 1), simulatorTimes(all, 1));
}

long peakKibibytes()
{
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

void measureMemory()
{
    const auto device = sim::openSimulator();
    const auto module = orThrow(device->load(compiled(kernelSource())));
    const auto bins = orThrow(device->allocate({1024}));
    malloc_trim(0);
    std::ofstream("/proc/self/clear_refs") << 5; // Forgets the compiler's peak.
    const long before = peakKibibytes();
    fmt::print("\nRise in peak memory, for a histogram of no elements\n");
    for (const std::uint32_t blocks : {100, 10'000, 1'000'000}) {
        orThrow(module->launch({"histogram",
                                {{blocks}, {256}},
                                {argument(0), argument(bins->address()), argument(bins->address())}},
                               {}));
        fmt::print("{:>9} blocks {:>9} KiB\n", blocks, peakKibibytes() - before);
    }
}

void measureHalting()
{
    const std::map<std::string, std::string> bodies{
        {"arithmetic", "while (true) { *p = sinf(*p) + exp(double(*p)); }"},
        {"barriers", "while (true) { __syncthreads(); }"},
        {"heap", "while (true) { void *chunk = malloc(8); *p = chunk != nullptr; free(chunk); }"},
        {"printf", R"(while (true) { printf("%d %f\n", threadIdx.x, *p); })"},
        {"waiting", "while (*p == 0 && clock64() > 0) {}"}};
    const auto device = sim::openSimulator();
    fmt::print("\nFrom asking for a halt to the outcome, worst of three\n");
    for (const auto &[name, body] : bodies) {
        const auto cell = orThrow(device->allocate({sizeof(float)}));
        const auto module = orThrow(device->load(
            compiled(R"(extern "C" __global__ void endless(volatile float *p) {)" + body + "}")));
        const KernelCall call{"endless", {{100'000}, {1024}}, {argument(cell->address())}};
        double worst = 0;
        for (int run = 0; run < 3; ++run) {
            std::jthread launcher([&](const std::stop_token &halt) { orThrow(module->launch(call, halt)); });
            std::this_thread::sleep_for(std::chrono::milliseconds(300));
            worst = std::max(worst, millisecondsOf([&] { launcher = {}; }));
        }
        fmt::print("{:<12} {:7.1f} ms\n", name, worst);
    }
}

} // namespace

int main(int argc, char **argv)
try {
    // The peak of memory has to be read before the other parts raise it.
    const std::vector<std::pair<std::string_view, void (*)()>> parts{{"memory", measureMemory},
                                                                     {"speed", compareSpeed},
                                                                     {"cores", compareCores},
                                                                     {"size", compareSizes},
                                                                     {"halt", measureHalting}};
    const std::vector<std::string_view> wanted(argv + 1, argv + argc);
    for (const auto &[name, measure] : parts) {
        if (wanted.empty() || std::ranges::count(wanted, name) != 0) {
            measure();
        }
    }
} catch (const std::exception &error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
