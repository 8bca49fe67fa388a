#include "core/api/States.h"
#include "core/base/Containers.h"
#include "core/base/Wording.h"
#include "core/hardware/LaunchCheck.h"

#include <fmt/format.h>

namespace warpglass::core {
namespace {

Argument::Kind kindOf(const Type &type)
{
    // C++20 has no half or fp8 types, so they come as structs or as their bits.
    if (type.kind != TypeKind::Scalar || isSmallFloat(type.scalar)) {
        return Argument::Kind::Other;
    }
    if (type.scalar == ScalarKind::Bool) {
        return Argument::Kind::Bool;
    }
    return isFloating(type.scalar) ? Argument::Kind::Floating : Argument::Kind::Integer;
}

/// A struct may stand for an array of numbers or the other way round, but only if the sizes agree.
bool fits(Argument::Element given, const Type &type)
{
    return given.size == type.size && (given.kind == kindOf(type) || kindOf(type) == Argument::Kind::Other);
}

bool fits(const Argument &argument, const Type &type)
{
    if (type.kind != TypeKind::Pointer) {
        return !argument.value().empty() && fits(argument.element(), type);
    }
    const bool takesAnySlice = type.element().size == 0 || type.element().kind == TypeKind::Void;
    return argument.value().empty()
           && (argument.memory() == nullptr || takesAnySlice || fits(argument.element(), type.element()));
}

std::string describe(const Argument &argument)
{
    if (argument.value().empty() && argument.memory() == nullptr) {
        return "null";
    }
    constexpr std::array nouns{"bool", "integer", "floating-point number", "struct"};
    const auto [kind, size] = argument.element();
    const char *noun = nouns.at(static_cast<std::size_t>(kind));
    return argument.memory() != nullptr ? fmt::format("a slice of {}-byte {}s", size, noun)
                                        : fmt::format("one {}-byte {}", size, noun);
}

Result<> checkTypes(std::span<const Argument> arguments, const KernelInfo &kernel)
{
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        const Parameter &parameter = kernel.parameters[index];
        if (!fits(arguments[index], parameter.type)) {
            return fail(ErrorCode::BadArgument,
                        fmt::format("Argument {} of {} is {}, but the parameter is `{}`.", index + 1,
                                    kernel.name, describe(arguments[index]),
                                    declarationText(parameter.type, parameter.name)));
        }
    }
    return {};
}

Result<std::vector<std::size_t>> parameterSizesOf(const Kernel::State &kernel)
{
    if (!kernel.module->hasSignatures) {
        return kernel.module->module->parameterSizes(kernel.info.symbol);
    }
    return mapped(kernel.info.parameters, [](const Parameter &parameter) { return parameter.type.size; });
}

std::vector<std::byte> bytesOf(const Argument &argument)
{
    const std::uint64_t address = argument.memory() != nullptr ? argument.memory()->address() : 0;
    const auto bytes = argument.value().empty() ? std::as_bytes(std::span<const std::uint64_t>(&address, 1))
                                                : argument.value();
    return {bytes.begin(), bytes.end()};
}

Result<std::vector<std::vector<std::byte>>> checkedBytesOf(std::span<const Argument> arguments,
                                                           const Kernel::State &kernel)
{
    const std::string &name = kernel.info.name;
    const auto sizes = parameterSizesOf(kernel);
    WARPGLASS_TRY(sizes);
    if (sizes->size() != arguments.size()) {
        return fail(ErrorCode::BadArgument,
                    fmt::format("{} takes {}, not {}.", name, countText(sizes->size(), "argument"),
                                arguments.size()));
    }
    if (kernel.module->hasSignatures) {
        WARPGLASS_TRY(checkTypes(arguments, kernel.info));
    }
    std::vector<std::vector<std::byte>> values;
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        const Memory *memory = arguments[index].memory();
        if (memory != nullptr && memory->state().owner != kernel.module->owner) {
            return fail(ErrorCode::BadArgument,
                        fmt::format("Argument {} of {} is a slice of another Device.", index + 1, name));
        }
        if (values.emplace_back(bytesOf(arguments[index])).size() != (*sizes)[index]) {
            return fail(ErrorCode::BadArgument,
                        fmt::format("Argument {} of {} is {}, but the parameter has {}.", index + 1, name,
                                    describe(arguments[index]), countText((*sizes)[index], "byte")));
        }
    }
    return values;
}

} // namespace

Kernel::Kernel(std::shared_ptr<const State> state)
    : m_state(std::move(state))
{}

LaunchResult Kernel::launchWith(const LaunchConfig &config, std::span<const Argument> arguments) const
{
    const warpglass::DeviceInfo &device = m_state->module->owner->device->info();
    const auto &[grid, block, sharedBytes] = config;
    const KernelCall call{.symbol = m_state->info.symbol,
                          .shape = {{grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, sharedBytes},
                          .arguments = valueOrThrow(checkedBytesOf(arguments, *m_state)),
                          .cooperative = m_state->info.usesGridSync};
    valueOrThrow(checkLaunch(call.shape, m_state->info, device));

    LaunchOutcome outcome = valueOrThrow(m_state->module->module->launch(call, {}));
    LaunchResult result{.milliseconds = outcome.milliseconds,
                        .simulated = device.id.isSimulator(),
                        .output = std::move(outcome.output),
                        .outputCut = outcome.outputCut};
    if (!outcome.findings.empty()) {
        const Finding &first = outcome.findings.front();
        result.fault = Fault{first.location ? std::optional(first.location.line) : std::nullopt,
                             first.message, first.location.header};
    }
    return result;
}

Module::Module(std::shared_ptr<const State> state)
    : m_state(std::move(state))
{}

Kernel Module::kernel(const std::string &name) const
{
    const KernelInfo *info = valueOrThrow(m_state->contents.findKernel(name));
    return Kernel(std::make_shared<Kernel::State>(Kernel::State{m_state, *info}));
}

} // namespace warpglass::core
