#include "core/api/ImageKernels.h"
#include "core/api/States.h"
#include "core/base/Wording.h"
#include "core/cuda/Driver.h"
#include "core/hardware/GpuProfiles.h"
#include "core/model/Buffer.h"
#include "core/platform/Host.h"
#include "core/sim/Simulator.h"

#include <fmt/format.h>

#include <fstream>

namespace warpglass::core {
namespace {

MachineInfo surveyMachine()
{
    MachineInfo machine = cuda::describeGpus();
    machine.devices.push_back(sim::simulatorInfo());
    return machine;
}

std::shared_ptr<Device::State> openOn(const MachineInfo &machine, const std::optional<DeviceId> &wanted)
{
    const warpglass::DeviceInfo info = valueOrThrow(warpglass::chooseDevice(machine, wanted));
    auto state = std::make_shared<Device::State>();
    state->device = info.id.ordinal ? valueOrThrow(cuda::openGpu(*info.id.ordinal)) : sim::openSimulator();
    state->target = CompileTarget::forDevice(info, machine.driver);
    return state;
}

Result<std::string> readSourceText(const std::filesystem::path &path)
{
    std::error_code error;
    // One byte past the limit is enough for the compiler to refuse it.
    std::string text(std::min<std::uintmax_t>(std::filesystem::file_size(path, error), maxSourceBytes + 1),
                     '\0');
    if (error || !std::ifstream(path, std::ios::binary).read(text.data(), std::ssize(text))) {
        const std::string reason = error ? error.message() : platform::lastSystemError();
        return fail(ErrorCode::BadFile, fmt::format("Could not read {}: {}.", path.string(), reason));
    }
    return text;
}

Program compileOn(Device::State &device, SourceFile source, const CompileOptions &options)
{
    const CompileRequest request{.source = std::move(source),
                                 .options = {.fastMath = options.fastMath,
                                             .standard = static_cast<LanguageStandard>(options.standard),
                                             .defines = options.defines,
                                             .includePaths = options.includePaths,
                                             .maxRegisters = options.maxRegisters,
                                             .stackBytes = options.stackBytes},
                                 .target = device.target,
                                 .kernelNames = options.templateKernels};
    return Program(
        std::make_shared<Program::State>(Program::State{valueOrThrow(device.compiler.compile(request))}));
}

Module loadImage(const std::shared_ptr<Device::State> &device, const ModuleImage &image)
{
    Compilation contents{.kernels = valueOrThrow(kernelsIn(image))};
    return Module(std::make_shared<Module::State>(
        Module::State{device, valueOrThrow(device->device->load(image)), std::move(contents)}));
}

} // namespace

Device::Device(std::shared_ptr<State> state)
    : m_state(std::move(state))
{}

Device Device::open(int ordinal)
{
    return Device(openOn(surveyMachine(), DeviceId::gpu(ordinal)));
}

Device Device::openSimulator()
{
    return Device(openOn({.devices = {sim::simulatorInfo()}}, DeviceId::simulator()));
}

Device Device::openDefault()
{
    const MachineInfo machine = surveyMachine();
    return Device(openOn(machine, machine.devices.front().id));
}

Device Device::openBest()
{
    return Device(openOn(surveyMachine(), std::nullopt));
}

DeviceInfo Device::info() const
{
    DeviceInfo info = publicInfoOf(m_state->device->info());
    if (const Result<std::uint64_t> free = m_state->device->freeMemory()) {
        info.freeMemory = *free;
    }
    return info;
}

Program Device::compile(const std::string &source, const CompileOptions &options) const
{
    return compileOn(*m_state, {.text = source}, options);
}

Program Device::compileFile(const std::filesystem::path &path, const CompileOptions &options) const
{
    return compileOn(*m_state, {path.string(), valueOrThrow(readSourceText(path))}, options);
}

Module Device::load(const Program &program) const
{
    const Compilation &compilation = program.state().compilation;
    valueOrThrow(compilation.check());
    return Module(std::make_shared<Module::State>(Module::State{
        .owner = m_state,
        .module = valueOrThrow(m_state->device->load(compilation.image)),
        .contents = {.kernels = compilation.kernels, .instantiations = compilation.instantiations},
        .hasSignatures = true}));
}

Module Device::loadPtx(const std::string &ptx) const
{
    return loadImage(m_state, {.ptx = ptx});
}

Module Device::loadCubin(std::span<const std::byte> cubin) const
{
    if (m_state->device->info().id.isSimulator()) {
        throwFailure({ErrorCode::Unsupported, "The simulator cannot run a cubin.", "Load the PTX."});
    }
    return loadImage(m_state, {.cubin = {cubin.begin(), cubin.end()}});
}

Memory Device::allocateMemory(std::size_t count, std::size_t elementSize) const
{
    if (count > maxBufferBytes / elementSize) {
        throwFailure(
            {ErrorCode::OutOfMemory, fmt::format("{} need more than the limit of {} for a slice.",
                                                 countText(count, "element"), bytesText(maxBufferBytes))});
    }
    auto allocation = m_state->device->allocate(
        {.bytes = count * elementSize, .name = "slice", .elementBytes = elementSize});
    return Memory(
        std::make_unique<Memory::State>(Memory::State{m_state, valueOrThrow(std::move(allocation))}));
}

} // namespace warpglass::core
