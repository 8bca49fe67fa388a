#include "core/runtime/Modules.h"

#include "core/base/Containers.h"
#include "core/model/DebugFindings.h"

#include <fmt/format.h>

#include <ranges>

namespace warpglass::runtime {
namespace {

void addPointers(const Type &type, PointerField field, std::vector<PointerField> &pointers)
{
    if (type.kind == TypeKind::Pointer) {
        field.element = type.element();
        pointers.push_back(std::move(field));
        return;
    }
    for (const Field &member : type.fields) {
        addPointers(member.type,
                    {field.name + '.' + member.name, field.parameter, field.offset + member.offset},
                    pointers);
    }
    const bool mayHoldPointers = type.kind == TypeKind::Array && type.element().kind != TypeKind::Scalar;
    for (std::size_t index = 0; mayHoldPointers && index < type.length; ++index) {
        addPointers(type.element(),
                    {fmt::format("{}[{}]", field.name, index), field.parameter,
                     field.offset + index * type.element().size},
                    pointers);
    }
}

void describe(RegisteredKernel &kernel, const ptx::Program &program)
{
    kernel.unit = 0;
    kernel.info = {.name = kernel.symbol, .symbol = kernel.symbol};
    for (std::size_t unit = 0; unit < kernel.binary->units.size(); ++unit) {
        const std::vector<KernelInfo> &kernels = kernel.binary->units[unit].compilation.kernels;
        if (const KernelInfo *found = findBy(kernels, kernel.symbol, &KernelInfo::symbol)) {
            kernel.unit = unit;
            kernel.info = *found;
        }
    }
    // A library's templates have names of thousands of letters.
    constexpr std::size_t longestName = 80;
    std::string &name = kernel.info.name;
    name = name.size() > longestName ? name.substr(0, name.find_first_of("<(")) : name;

    const ptx::Function *function = findBy(program.functions, kernel.symbol, &ptx::Function::name);
    if (function == nullptr) {
        return;
    }
    kernel.requiredCluster = function->requiredCluster;
    if (function->maximumBlock) {
        kernel.info.maxThreadsPerBlock = function->maximumBlock->volume();
    }
    const bool hasTypes = kernel.info.parameters.size() == function->parameters.size();
    for (std::size_t place = 0; place < function->parameters.size(); ++place) {
        kernel.parameterBytes.push_back(program.variables[function->parameters[place]].bytes);
        if (hasTypes && kernel.info.parameters[place].type.size == kernel.parameterBytes.back()) {
            addPointers(kernel.info.parameters[place].type, {kernel.info.parameters[place].name, place},
                        kernel.pointers);
        } else if (kernel.parameterBytes.back() == sizeof(std::uint64_t)) {
            kernel.pointers.push_back({.parameter = place});
        }
    }
}

} // namespace

void Modules::addKernel(FatBinary &binary, const void *hostFunction, const char *symbol)
{
    m_kernelsByFunction[hostFunction] = &m_kernels.emplace_back(RegisteredKernel{&binary, symbol});
}

void Modules::addVariable(FatBinary &binary, const void *hostVariable, const char *symbol)
{
    if (const std::string_view name = symbol; name.starts_with(program::unitMarkerPrefix)) {
        binary.unitIds.emplace_back(name.substr(program::unitMarkerPrefix.size()));
    }
    m_variables[hostVariable] = {&binary, symbol};
}

Result<RegisteredKernel *> Modules::kernel(const void *hostFunction, int device)
{
    RegisteredKernel *kernel = valueOr(m_kernelsByFunction, hostFunction);
    if (kernel != nullptr && !kernel->unit) {
        const auto loaded = load(*kernel->binary, device);
        WARPGLASS_TRY(loaded);
        describe(*kernel, (*loaded)->optimised->program());
    }
    return kernel;
}

Result<TrackedMemory *> Modules::variable(const void *hostVariable, int device)
{
    const auto found = m_variables.find(hostVariable);
    if (found == m_variables.end()) {
        const auto [memory, offset] = m_memory.find(hostVariable);
        return memory != nullptr && offset == 0 && !memory->variableSymbol.empty() ? memory : nullptr;
    }
    return load(*found->second.first, device).map([&](LoadedBinary *loaded) {
        return loaded->variables[found->second.second];
    });
}

Result<> Modules::readUnits(FatBinary &binary)
{
    if (binary.unitIds.empty()) {
        return fail(
            ErrorCode::Unchecked,
            "The program has kernels that were not built through Warpglass, so they cannot be simulated.",
            "Build all of it within the command, as `make -B` does, with the `nvcc` that is on the PATH.");
    }
    for (const std::string &id : binary.unitIds | std::views::drop(binary.units.size())) {
        auto unit = program::load<protocol::CompiledUnit>(program::unitFile(id));
        if (!unit) {
            return fail(ErrorCode::Unchecked,
                        "The program is from an earlier build, whose device code is no longer in the cache.",
                        "Build it again within the command.");
        }
        Compilation &compilation = unit->compilation;
        if (compilation.image.sourceName == m_mainSource) {
            std::erase(compilation.image.headerNames, m_mainSource);
        }
        if (compilation.debugImage) {
            compilation.debugImage->headerNames = compilation.image.headerNames;
        }
        binary.units.push_back(std::move(*unit));
    }
    return {};
}

Result<std::unique_ptr<Allocation>> Modules::allocateVariable(const ptx::Variable &variable,
                                                              FatBinary &binary, int device)
{
    const auto managed = binary.managedPointers.find(variable.name);
    const bool isManaged = managed != binary.managedPointers.end();
    if (const auto shared = binary.managedVariables.find(variable.name);
        shared != binary.managedVariables.end()) {
        binary.devices[device].variables[variable.name] = shared->second;
        return m_memory.simulated().viewOf(*shared->second->allocation);
    }
    const MemoryBlock block{ptx::plainName(variable.name),
                            isManaged ? MemoryKind::Managed : MemoryKind::Variable, variable.bytes, device};
    const auto memory = m_memory.allocate(block, variable.name, variable.space == ptx::StateSpace::Const);
    if (!memory || (*memory)->isInArena) {
        return fail(ErrorCode::OutOfMemory,
                    fmt::format("There is no room for the variable {}.", block.title()));
    }
    (*memory)->id = m_recorder.addBlock(block);
    (*memory)->written.add(0, block.bytes);
    binary.devices[device].variables[variable.name] = *memory;
    if (isManaged) {
        *managed->second = (*memory)->data;
        binary.managedVariables[variable.name] = *memory;
    }
    return m_memory.simulated().viewOf(*(*memory)->allocation);
}

Result<LoadedBinary *> Modules::load(FatBinary &binary, int device)
{
    LoadedBinary &loaded = binary.devices[device];
    if (loaded.optimised) {
        return &loaded;
    }
    WARPGLASS_TRY(readUnits(binary));
    const auto images = mapped(binary.units, [](const auto &unit) { return &unit.compilation.image; });
    const auto allocate = [&](const ptx::Variable &variable) {
        return allocateVariable(variable, binary, device);
    };
    // Linking gives variables their first values, which those that another device has had must not get again.
    std::map<TrackedMemory *, std::vector<std::byte>> managedValues;
    for (const auto &[symbol, memory] : binary.managedVariables) {
        managedValues[memory].assign(memory->bytes().begin(), memory->bytes().end());
    }
    auto module = sim::LoadedModule::link(m_memory.simulated(), images, {.allocate = allocate});
    for (const auto &[memory, values] : managedValues) {
        std::ranges::copy(values, memory->data);
    }
    WARPGLASS_TRY(module);
    loaded.optimised = std::move(*module);
    loaded.optimised->setStackBytes(valueOr(m_stackBytes, device, defaultStackBytes));
    return &loaded;
}

Result<sim::LoadedModule *> Modules::debugBuildOf(FatBinary &binary, int device)
{
    LoadedBinary &loaded = binary.devices[device];
    if (!loaded.debug) {
        std::vector<const ModuleImage *> images;
        for (const protocol::CompiledUnit &unit : binary.units) {
            if (!unit.compilation.debugImage) {
                return fail(noDebugBuildError());
            }
            images.push_back(&*unit.compilation.debugImage);
        }
        loaded.debug =
            sim::LoadedModule::link(m_memory.simulated(), images, {.twin = loaded.optimised.get()});
    }
    WARPGLASS_TRY(*loaded.debug);
    return (*loaded.debug)->get();
}

void Modules::setStackBytes(int device, std::uint32_t bytes)
{
    m_stackBytes[device] = bytes;
    for (FatBinary &binary : m_binaries) {
        if (binary.devices.contains(device)) {
            binary.devices[device].optimised->setStackBytes(bytes);
        }
    }
}

Result<> Modules::resetVariables(int device)
{
    for (FatBinary &binary : m_binaries) {
        if (binary.devices.contains(device)) {
            WARPGLASS_TRY(binary.devices[device].optimised->resetVariables());
        }
    }
    return {};
}

} // namespace warpglass::runtime
