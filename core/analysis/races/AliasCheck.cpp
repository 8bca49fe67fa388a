#include "core/analysis/races/AliasCheck.h"

#include "core/analysis/ValueFlow.h"

#include <fmt/format.h>

#include <cstring>

namespace warpglass::analysis {
namespace {

constexpr std::size_t maxPointers = 255;

std::uint32_t allocationIn(const KernelCall &call, const PointerDeclaration &pointer)
{
    std::uint64_t address = 0;
    const std::vector<std::byte> &bytes = call.arguments.at(pointer.parameter);
    std::memcpy(&address, bytes.data(), std::min(bytes.size(), sizeof address));
    return sim::address::numberOf(address);
}

} // namespace

void AliasCheck::launchStarted(const sim::LaunchState &launch)
{
    const sim::Kernel &kernel = launch.kernel();
    m_declarations = kernel.function().pointers;
    m_declarations = m_declarations.first(std::min(m_declarations.size(), maxPointers));
    m_shadows.clear();
    std::set<std::uint32_t> seen;
    for (const PointerDeclaration &pointer : m_declarations) {
        const std::uint32_t allocation = allocationIn(launch.call(), pointer);
        if (allocation != 0 && !seen.insert(allocation).second) {
            m_shadows[allocation];
        }
    }
    if (!m_shadows.empty() && !m_pointersOfKernels.contains(&kernel)) {
        m_pointersOfKernels[&kernel] = pointersByPc(kernel);
    }
    m_pointers = m_shadows.empty() ? std::span<const Pointer>() : m_pointersOfKernels[&kernel];
}

std::vector<AliasCheck::Pointer> AliasCheck::pointersByPc(const sim::Kernel &kernel)
{
    const ptx::Function &function = kernel.function();
    const ValueFlow flow(kernel);
    std::vector<Pointer> pointers(kernel.ops.size());
    std::vector<unsigned> candidates(kernel.ops.size());
    for (std::size_t place = 0; place < std::min(function.pointers.size(), maxPointers); ++place) {
        const ValueFlow::NodeSet derived =
            flow.derivedFrom(function.parameters.at(function.pointers[place].parameter));
        for (std::uint32_t pc = 0; pc < kernel.ops.size(); ++pc) {
            const ptx::Operand *address = addressIn(instructionAt(kernel, pc));
            if (address != nullptr
                && derived.containsAny(flow.registersIn(kernel.origins[pc].routine, *address))) {
                pointers[pc] = ++candidates[pc] == 1 ? static_cast<Pointer>(place + 1) : 0;
            }
        }
    }
    return pointers;
}

void AliasCheck::accessing(const Context &context, const Op &op, const MemoryAccess &access)
{
    if (m_pointers.empty() || access.space != sim::address::Kind::Allocation) {
        return;
    }
    const Pointer pointer = m_pointers[context.pcOf(op)];
    const auto shadow = m_shadows.find(sim::address::numberOf(access.region.start));
    if (pointer == 0 || shadow == m_shadows.end()) {
        return;
    }
    shadow->second.resize(access.region.bytes);
    for (const unsigned lane : LanesOf(access.lanes)) {
        const Users *broken = nullptr;
        for (Users &users : std::span(shadow->second).subspan(access.offsetOf(lane), access.bytes)) {
            broken = use(users, pointer, access.kind != AccessKind::Read) ? &users : broken;
        }
        if (broken != nullptr) {
            report(context, op, access, lane, *broken);
        }
    }
}

/// Whether the promise is broken now.
bool AliasCheck::use(Users &users, Pointer pointer, bool writes) const
{
    users.isWritten = users.isWritten || writes;
    if (users.first == 0) {
        users.first = pointer;
    } else if (pointer != users.first && (users.other == 0 || isRestrict(pointer))) {
        users.other = pointer;
    }
    return users.isWritten && users.other != 0 && (isRestrict(users.first) || isRestrict(users.other));
}

void AliasCheck::report(const Context &context, const Op &op, const MemoryAccess &access, unsigned lane,
                        const Users &users)
{
    const ArrayElement element = elementAt(context, access, access.offsetOf(lane));
    const auto describe = [&] {
        const std::string &first = m_declarations[users.first - 1].name;
        const std::string &other = m_declarations[users.other - 1].name;
        return FindingDetails{
            threadOf(context, lane),
            fmt::format("used {}, which the launch changes, and reaches through both `{}` and `{}`.",
                        element.text(), first, other),
            fmt::format("`{}` is `__restrict__`, a promise that it has no alias, so the compiler may reorder "
                        "such accesses. Give each a buffer of its own, or leave out the `__restrict__`.",
                        isRestrict(users.first) ? first : other),
            element.index};
    };
    m_findings.add({.kind = FindingKind::Aliasing, .line = lineAt(context, op, lane), .buffer = element.name},
                   {*context.block, context.warp->index, laneBit(lane)}, describe);
}

} // namespace warpglass::analysis
