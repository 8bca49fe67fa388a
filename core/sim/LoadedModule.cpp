#include "core/sim/LoadedModule.h"

#include "core/base/Containers.h"
#include "core/base/Multiples.h"
#include "core/base/Text.h"
#include "core/base/Wording.h"
#include "core/ptx/Parser.h"
#include "core/sim/ops/ByteKernels.h"
#include "core/sim/run/Grid.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace warpglass::sim {
namespace {

/// The driver rounds the size of a stack up to this.
constexpr std::uint32_t gpuStackUnit = 16;

/// The symbol of a function's shared variable is made of the function's, less its `_Z`, and the name.
void describeShared(ptx::Program &program, const FunctionVariables &function)
{
    const std::string_view scope =
        std::string_view(function.symbol).substr(function.symbol.starts_with("_Z") ? 2 : 0);
    for (const LocalDeclaration &declaration : function.shared) {
        for (ptx::Variable &variable : program.variables) {
            if (variable.space == ptx::StateSpace::Shared && variable.bytes == declaration.bytes
                && contains(variable.name, scope) && ptx::plainName(variable.name) == declaration.name) {
                variable.layout = declaration.layout;
            }
        }
    }
}

void nameVariables(ptx::Program &program, const std::vector<FunctionVariables> &described)
{
    std::map<std::string_view, const FunctionVariables *> bySymbol;
    for (const FunctionVariables &variables : described) {
        bySymbol[variables.symbol] = &variables;
        describeShared(program, variables);
    }
    for (ptx::Function &function : program.functions) {
        if (const FunctionVariables *variables = valueOr(bySymbol, function.name)) {
            function.locals = variables->locals;
            function.pointers = variables->pointers;
            std::map<std::string, std::string> names(variables->registers.begin(),
                                                     variables->registers.end());
            for (ptx::Register &reg : function.registers) {
                reg.variable = names[reg.name];
            }
        }
    }
}

void appendChild(LaunchOutcome &total, LaunchOutcome child)
{
    const std::size_t room =
        limits::outputBytes - std::min<std::size_t>(total.output.size(), limits::outputBytes);
    total.outputCut = total.outputCut || child.outputCut || child.output.size() > room;
    total.output.append(child.output, 0, room);
    total.end = child.end;
    total.milliseconds += child.milliseconds;
    total.findings = std::move(child.findings);
    total.running = std::move(child.running);
}

} // namespace

LoadedModule::LoadedModule(Memory &memory, ptx::Program program)
    : m_memory(memory)
    , m_program(std::make_shared<const ptx::Program>(std::move(program)))
    , m_variables(m_program->variables.size())
    , m_addresses(m_program->variables.size())
{}

Result<std::unique_ptr<LoadedModule>> LoadedModule::load(Memory &memory, const ModuleImage &image)
{
    if (image.ptx.empty()) {
        return fail(ErrorCode::Unsupported, "The simulator runs PTX, and this module has none.",
                    "Load the source or its PTX, not a cubin.");
    }
    return link(memory, std::array{&image}, {});
}

Result<std::unique_ptr<LoadedModule>>
LoadedModule::link(Memory &memory, std::span<const ModuleImage *const> images, const LinkOptions &options)
{
    std::vector<std::string> functionOrder;
    if (options.twin != nullptr) {
        functionOrder = mapped(options.twin->program().functions, &ptx::Function::name);
    }
    std::vector linked(images.begin(), images.end());
    const std::optional<ModuleImage> deviceRuntime = deviceRuntimeImageFor(images);
    if (deviceRuntime) {
        linked.push_back(&*deviceRuntime);
    }
    auto program = ptx::link(linked, functionOrder);
    WARPGLASS_TRY(program);
    for (const ModuleImage *image : images) {
        nameVariables(*program, image->variables);
    }
    std::unique_ptr<LoadedModule> module(new LoadedModule(memory, std::move(*program)));
    for (const ModuleImage *image : images) {
        appendTo(module->m_resources, image->resources);
        module->m_stackBytes = image->stackBytes.value_or(defaultStackBytes);
    }
    WARPGLASS_TRY(module->allocateVariables(options));
    WARPGLASS_TRY(module->initialiseVariables());
    return module;
}

Result<> LoadedModule::initialiseVariables()
{
    for (std::size_t index = 0; index < m_variables.size(); ++index) {
        WARPGLASS_TRY(initialise(index));
    }
    return {};
}

Result<> LoadedModule::resetVariables()
{
    for (const std::unique_ptr<Allocation> &variable : m_variables) {
        if (variable) {
            WARPGLASS_TRY(variable->write(std::vector<std::byte>(variable->size())));
        }
    }
    return initialiseVariables();
}

Result<> LoadedModule::allocateVariables(const LinkOptions &options)
{
    for (std::size_t index = 0; index < m_variables.size(); ++index) {
        const ptx::Variable &variable = m_program->variables[index];
        const bool constant = variable.space == ptx::StateSpace::Const;
        if ((!constant && variable.space != ptx::StateSpace::Global) || variable.external
            || variable.opaque) {
            continue;
        }
        if (const auto shared =
                options.twin != nullptr ? options.twin->addressOfLike(variable) : std::nullopt) {
            m_addresses[index] = *shared;
            continue;
        }
        auto allocation =
            options.allocate
                ? options.allocate(variable)
                : m_memory.allocate({variable.bytes, ptx::plainName(variable.name), 0}, constant);
        WARPGLASS_TRY(allocation);
        m_addresses[index] = static_cast<std::uint64_t>((*allocation)->address());
        m_variables[index] = std::move(*allocation);
    }
    return {};
}

/// The compiler numbers its own variables, such as strings, so the name alone does not tell.
std::optional<std::uint64_t> LoadedModule::addressOfLike(const ptx::Variable &variable) const
{
    for (std::size_t index = 0; index < m_variables.size(); ++index) {
        const ptx::Variable &own = m_program->variables[index];
        if (m_variables[index] && own.name == variable.name && own.bytes == variable.bytes
            && own.initial == variable.initial) {
            return m_addresses[index];
        }
    }
    return std::nullopt;
}

Result<> LoadedModule::initialise(std::size_t index)
{
    if (!m_variables[index]) {
        return {};
    }
    const ptx::Variable &variable = m_program->variables[index];
    std::vector<std::byte> bytes = variable.initial;
    for (const ptx::Relocation &relocation : variable.relocations) {
        const ptx::Operand &target = relocation.target;
        std::uint64_t address = 0;
        if (target.kind == ptx::Operand::Kind::Function) {
            address = address::ofFunction(target.index);
        } else if (target.kind == ptx::Operand::Kind::Variable) {
            address = m_addresses[target.index];
        }
        address = (address + target.value) >> (8 * relocation.firstByte);
        std::memcpy(&bytes[relocation.offset], &address, relocation.bytes);
    }
    return m_variables[index]->write(bytes);
}

Result<Kernel> LoadedModule::decode(const std::string &kernelSymbol, const LoweringOptions &options) const
{
    const auto &functions = m_program->functions;
    const auto found = std::ranges::find(functions, kernelSymbol, &ptx::Function::name);
    if (found == functions.end() || !found->isKernel || !found->defined) {
        return fail(ErrorCode::BadArgument, fmt::format("There is no kernel {}.", quotedText(kernelSymbol)));
    }
    auto kernel = lower(m_program, found - functions.begin(), m_addresses, options);
    WARPGLASS_TRY(kernel);
    applyResources(*kernel);
    return kernel;
}

void LoadedModule::applyResources(Kernel &kernel) const
{
    kernel.gpuStackBytes = roundUpTo(m_stackBytes, gpuStackUnit);
    const auto *resources = findBy(m_resources, kernel.function().name, &KernelResources::symbol);
    if (!resources) {
        return;
    }
    const std::map frames(resources->calleeFrameBytes.begin(), resources->calleeFrameBytes.end());
    for (Routine &routine : kernel.routines) {
        routine.gpuFrameBytes = valueOr(frames, kernel.program->functions[routine.function].name);
    }
    kernel.routines.back().gpuFrameBytes = resources->frameBytes;
    kernel.gpuRegisters = resources->registers;
    kernel.gpuStackBytes = std::max(kernel.gpuStackBytes, resources->staticStackBytes);
}

void LoadedModule::setStackBytes(std::uint32_t bytes)
{
    m_stackBytes = bytes;
    for (auto &[key, kernel] : m_kernels) {
        applyResources(kernel);
    }
}

Result<const Kernel *> LoadedModule::kernel(const std::string &symbol, const Subscriptions &events)
{
    const std::pair key(symbol, events);
    if (!m_kernels.contains(key)) {
        auto decoded = decode(symbol, {.literal = events.instructions, .events = events});
        WARPGLASS_TRY(decoded);
        m_kernels[key] = std::move(*decoded);
    }
    return &m_kernels[key];
}

Result<std::vector<std::size_t>> LoadedModule::parameterSizes(const std::string &kernelSymbol)
{
    const auto decoded = kernel(kernelSymbol);
    WARPGLASS_TRY(decoded);
    const auto bytesOf = [this](std::uint32_t index) -> std::size_t {
        return m_program->variables[index].bytes;
    };
    return mapped((*decoded)->function().parameters, bytesOf);
}

Result<std::unique_ptr<Allocation>> LoadedModule::variable(const std::string &symbol)
{
    for (std::size_t index = 0; index < m_variables.size(); ++index) {
        if (m_variables[index] && m_program->variables[index].name == symbol) {
            return m_memory.viewOf(*m_variables[index]);
        }
    }
    return fail(ErrorCode::BadArgument,
                fmt::format("There is no __constant__ or __device__ variable {}.", quotedText(symbol)));
}

Result<LaunchOutcome> LoadedModule::launch(const KernelCall &call, std::stop_token halt)
{
    const auto decoded = kernel(call.symbol);
    WARPGLASS_TRY(decoded);
    return launch(**decoded, call, halt, {});
}

Result<LaunchOutcome> LoadedModule::launch(const Kernel &kernel, const KernelCall &call,
                                           const std::stop_token &halt, ObserverList observerList)
{
    const auto prepared = LaunchState::prepare(kernel, m_memory, call, std::move(observerList));
    WARPGLASS_TRY(prepared);
    auto outcome = runGrid(**prepared, halt);
    // The children of a part of a grid would miss what the rest of it does.
    const bool isWhole =
        !(*prepared)->hasEnded() && call.firstBlock == 0 && call.endBlock >= call.shape.grid.volume();
    if (outcome && isWhole && kernel.callsDeviceRuntime) {
        WARPGLASS_TRY(runChildren(**prepared, halt, *outcome));
    }
    return outcome;
}

Result<> LoadedModule::runChildren(const LaunchState &root, const std::stop_token &halt, LaunchOutcome &total)
{
    const ObserverList observerList = root.observerList().forChildGrids();
    ChildQueue queue;
    queue.addChildrenOf(root);
    while (total.end == LaunchEnd::Finished) {
        std::optional<ChildQueue::Entry> child = queue.takeNext();
        if (!child) {
            break;
        }
        const auto prepared =
            kernel(child->call.symbol, observerList.subscriptions()).and_then([&](const Kernel *decoded) {
                return LaunchState::prepare(*decoded, m_memory, std::move(child->call), observerList,
                                            child->origin);
            });
        WARPGLASS_TRY(prepared);
        auto outcome = runGrid(**prepared, halt);
        WARPGLASS_TRY(outcome);
        appendChild(total, std::move(*outcome));
        if ((*prepared)->hasEnded()) {
            break;
        }
        queue.addChildrenOf(**prepared);
    }
    return {};
}

} // namespace warpglass::sim
