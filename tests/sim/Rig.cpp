#include "tests/sim/Rig.h"

#include "core/compile/nvrtc/Toolchains.h"
#include "core/sim/Simulator.h"
#include "core/sim/run/Grid.h"

#include <fmt/format.h>

#include <cstring>
#include <fstream>
#include <list>

namespace warpglass::test {
namespace {

/// Host memory for a buffer, between two margins.
class GuardedStorage
{
public:
    explicit GuardedStorage(std::size_t bytes)
        : m_rows(bytes / sizeof(sim::Row) + 2 * marginRows + 1)
        , m_bytes(bytes)
    {
        std::memset(m_rows.data(), filler, m_rows.size() * sizeof(sim::Row));
    }

    std::span<std::byte> bytes()
    {
        return std::as_writable_bytes(std::span(m_rows).subspan(marginRows)).first(m_bytes);
    }

    /// Spoils the contents.
    bool marginsAreIntact()
    {
        std::memset(bytes().data(), filler, m_bytes);
        return std::memcmp(m_rows.data(), GuardedStorage(m_bytes).m_rows.data(),
                           m_rows.size() * sizeof(sim::Row))
               == 0;
    }

private:
    static constexpr std::size_t marginRows = 4;
    static constexpr int filler = 0x5a;

    std::vector<sim::Row> m_rows;
    std::size_t m_bytes;
};

struct Buffer
{
    std::span<std::byte> original;
    GuardedStorage storage{original.size()};
    std::unique_ptr<Allocation> allocation;
};

} // namespace

Rig::Rig(const Result<ModuleImage> &image)
    : m_module(
          image.and_then([this](const ModuleImage &code) { return sim::LoadedModule::load(m_memory, code); }))
{}

Result<LaunchOutcome> Rig::run(const std::string &kernel, LaunchShape shape,
                               const std::vector<RigArgument> &arguments)
{
    WARPGLASS_TRY(m_module);
    KernelCall call{kernel, shape, {}, cooperative, hostThreads};
    std::list<Buffer> buffers;
    for (const RigArgument &argument : arguments) {
        if (argument.elementBytes == 0) {
            call.arguments.push_back(argument.bytes);
            continue;
        }
        Buffer &buffer = buffers.emplace_back(Buffer{argument.storage});
        auto allocation = m_memory.allocate(
            {argument.storage.size(), argument.name, argument.elementBytes, buffer.storage.bytes()});
        WARPGLASS_TRY(allocation);
        buffer.allocation = std::move(*allocation);
        WARPGLASS_TRY(buffer.allocation->write(argument.storage));
        call.arguments.push_back(RigArgument(buffer.allocation->address()).bytes);
    }
    auto outcome = launchAsLowered(call);
    for (Buffer &buffer : buffers) {
        WARPGLASS_TRY(buffer.allocation->read(buffer.original));
        if (!buffer.storage.marginsAreIntact()) {
            return fail(ErrorCode::KernelFault, "The kernel wrote to the host's memory.");
        }
    }
    return outcome;
}

Result<LaunchOutcome> Rig::launchAsLowered(const KernelCall &call)
{
    const sim::ObserverList observerList(std::span(&observer, observer ? 1 : 0));
    const sim::LoweringOptions watched{.literal = true, .events = observerList.subscriptions()};
    const auto kernel = module().decode(call.symbol, observer ? watched : lowering);
    WARPGLASS_TRY(kernel);
    return module().launch(*kernel, call, halt, observerList);
}

Result<ModuleImage> compiledFor(const DeviceInfo &device, const SourceFile &source,
                                const CompileOptions &options)
{
    const auto toolchain = compile::chooseToolchain(CompileTarget::forDevice(device, std::nullopt));
    WARPGLASS_TRY(toolchain);
    const Version architecture = toolchain->fit.architecture;
    compile::BuildInput input{
        .source = source,
        .options = {fmt::format("-arch={}_{}{}", device.id.isSimulator() ? "compute" : "sm",
                                architecture.major, architecture.minor),
                    "-std=c++17", options.debug ? "-G" : "-lineinfo",
                    "-I" + sourcePath("tests/sim/kernels").string()}};
    if (options.fastMath) {
        input.options.emplace_back("-use_fast_math");
    }
    for (const auto &folder : toolchain->nvrtc.installation().includeFolders) {
        input.options.push_back("-I" + folder.string());
    }
    compile::BuildOutput output = toolchain->nvrtc.build(input);
    if (!output.succeeded) {
        return fail(ErrorCode::CompileError, output.log);
    }
    return ModuleImage{std::move(output.ptx), std::move(output.cubin), source.path};
}

Result<ModuleImage> cudaModule(const std::string &text, const CompileOptions &options)
{
    const QString source = QString::fromStdString(text).replace("__global__", R"(extern "C" __global__)");
    return compiledFor(sim::simulatorInfo(), {.text = source.toStdString()}, options);
}

SourceFile kernelFile(const std::string &name)
{
    const std::filesystem::path path = sourcePath("tests/sim/kernels") / name;
    std::ifstream file(path);
    return {path, std::string(std::istreambuf_iterator<char>(file), {})};
}

int lineMarked(const SourceFile &source, const std::string &mark)
{
    const std::string_view before =
        std::string_view(source.text).substr(0, source.text.find("// " + mark + '\n'));
    return 1 + static_cast<int>(std::ranges::count(before, '\n'));
}

std::vector<sim::LoweringOptions> waysToRun()
{
    std::vector<sim::LoweringOptions> ways{{.instructionSet = std::nullopt, .native = false}};
    for (const sim::InstructionSet set : sim::instructionSets) {
        if (sim::isAvailable(set)) {
            ways.push_back({.instructionSet = set, .native = false});
        }
        if (sim::isAvailable(set) && set >= sim::InstructionSet::Avx2) {
            ways.push_back({.instructionSet = set, .native = true});
        }
    }
    return ways;
}

ModuleImage ptxModule(const std::string &text)
{
    return {.ptx = ".version 8.0\n.target sm_90\n.address_size 64\n" + text};
}

std::string findingsOf(const Result<LaunchOutcome> &outcome)
{
    if (!outcome || outcome->findings.empty()) {
        return troubleWith(outcome);
    }
    std::vector<std::string> lines;
    for (const Finding &finding : outcome->findings) {
        lines.push_back(fmt::format("{} at {}: {}", kindWord(finding.kind), briefTextOf(finding.location),
                                    finding.message));
    }
    return fmt::format("{}", fmt::join(lines, "\n"));
}

std::string troubleWith(const Result<LaunchOutcome> &outcome)
{
    if (!outcome) {
        return outcome.error().message();
    }
    if (!outcome->findings.empty()) {
        return outcome->findings[0].message;
    }
    return outcome->end == LaunchEnd::Finished ? "" : "The launch did not finish.";
}

} // namespace warpglass::test
