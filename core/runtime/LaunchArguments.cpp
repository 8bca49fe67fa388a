#include "core/runtime/LaunchArguments.h"

#include "core/base/Bytes.h"
#include "core/base/Containers.h"
#include "core/base/Wording.h"

#include <fmt/format.h>

#include <cstring>
#include <ranges>

namespace warpglass::runtime {

LaunchArguments::LaunchArguments(const RegisteredKernel &kernel, const KernelCall &call,
                                 const HostCall &hostCall, ProgramMemory &memory, const Modules &modules)
    : m_kernel(kernel)
    , m_call(call)
    , m_hostCall(hostCall)
    , m_memory(memory)
    , m_modules(modules)
{
    for (const PointerField &field : kernel.pointers | std::views::reverse) {
        const auto [target, offset] = memory.find(valueOf(field));
        if (target == nullptr || field.name.empty() || !target->variableSymbol.empty()) {
            continue;
        }
        target->element = &field.element;
        if (!target->isInArena) {
            memory.simulated().setElementBytes(DeviceAddress{target->address}, field.element.size);
        }
        if (offset == 0 && !target->isInArena) {
            memory.simulated().rename(DeviceAddress{target->address}, field.name);
            m_renamed.emplace_back(&field, target);
        }
    }
    memory.simulated().nameHostPointer = [this](std::uint64_t address) { return nameHostPointer(address); };
}

LaunchArguments::~LaunchArguments()
{
    m_memory.simulated().nameHostPointer = nullptr;
    for (const auto &[field, target] : m_renamed) {
        m_memory.simulated().rename(DeviceAddress{target->address}, target->label());
    }
}

std::uint64_t LaunchArguments::valueOf(const PointerField &field) const
{
    return valueAt<std::uint64_t>(&m_call.arguments[field.parameter][field.offset]);
}

/// The pointer is the nearest one before the address. A kernel may have run off the end of the host's memory
/// too, so an address that is not mapped still counts if such a pointer is near.
std::optional<std::string> LaunchArguments::nameHostPointer(std::uint64_t address) const
{
    constexpr std::uint64_t farthest = 1ULL << 32;
    if (ProgramMemory::isDeviceAddress(address)) {
        return std::nullopt;
    }
    const PointerField *nearest = nullptr;
    for (const PointerField &field : m_kernel.pointers) {
        const std::uint64_t distance = address - valueOf(field);
        if (distance < (nearest != nullptr ? address - valueOf(*nearest) : farthest)
            && platform::isMapped(valueOf(field))) {
            nearest = &field;
        }
    }
    if (nearest != nullptr) {
        return nearest->name;
    }
    return platform::isMapped(address) ? std::optional("") : std::nullopt;
}

std::string LaunchArguments::hostPointerText(const PointerField *field) const
{
    const std::string cure =
        "Allocate it with `cudaMalloc` and copy the data there, or allocate it with `cudaMallocManaged`.";
    if (field == nullptr) {
        return "Does a struct or an array that was copied to the device hold a pointer to the host's memory? "
               "A copy takes the pointer, not what it points to. "
               + cure;
    }
    const std::string argument = m_hostCall.argument(field->parameter);
    const bool isInside = field->name != m_kernel.info.parameters[field->parameter].name;
    const std::string passing = argument.empty() ? ""
                                                 : fmt::format("The launch passes {}`{}` for it. ",
                                                               isInside ? "a part of " : "", argument);
    if (m_modules.isPlaceholder(std::bit_cast<const void *>(valueOf(*field)))) {
        return passing
               + "In host code, a `__device__` variable's name is only a placeholder: get its address with "
                 "`cudaGetSymbolAddress`.";
    }
    return passing + cure;
}

std::string LaunchArguments::cureFor(FindingKind kind, const TrackedMemory &memory) const
{
    const std::uint64_t bytes = memory.block.bytes;
    const std::uint64_t filled = memory.written.firstGap(0, bytes);
    if (kind == FindingKind::Uninitialized && filled * memory.elementBytes() == bytes && filled != bytes) {
        return fmt::format(
            " Only its first {} were filled: does a copy's size count elements, where it should count bytes?",
            countText(filled, "byte"));
    }
    if (kind == FindingKind::Uninitialized && !memory.written.containsAny(0, bytes)) {
        return " Nothing was ever copied into it.";
    }
    const auto isSize = [bytes](const std::vector<std::byte> &argument) {
        std::uint64_t value = 0;
        std::memcpy(&value, argument.data(), std::min(argument.size(), sizeof value));
        return value == bytes;
    };
    if (kind == FindingKind::OutOfBounds && !memory.isFreed() && memory.elementBytes() > 1
        && std::ranges::any_of(m_call.arguments, isSize)) {
        return " That is the number that the kernel gets too: does the allocation's size count elements, "
               "where it should count bytes?";
    }
    return {};
}

void LaunchArguments::explain(Finding &finding) const
{
    const auto renamed =
        std::ranges::find(m_renamed, finding.buffer, [](const auto &entry) { return entry.first->name; });
    const TrackedMemory *memory =
        renamed != m_renamed.end() ? renamed->second : m_memory.labelled(finding.buffer);
    if (finding.kind == FindingKind::WrongMemory && memory == nullptr) {
        const PointerField *field = findBy(m_kernel.pointers, finding.buffer, &PointerField::name);
        finding.message += ' ' + hostPointerText(finding.buffer.empty() ? nullptr : field);
    }
    if (memory == nullptr || !memory->variableSymbol.empty()) {
        return;
    }
    const std::string &name = memory->block.name;
    if (renamed == m_renamed.end() || name == finding.buffer) {
        finding.message += ' ' + memory->origin();
    } else {
        finding.message +=
            fmt::format(" `{}` is {}{}.", finding.buffer,
                        name.empty() ? "" : "the host's `" + name + "`: ", memory->description());
    }
    finding.message += cureFor(finding.kind, *memory);
    finding.buffer = name.empty() ? finding.buffer : name;
}

} // namespace warpglass::runtime
