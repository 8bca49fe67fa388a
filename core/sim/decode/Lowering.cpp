#include "core/sim/decode/Lowering.h"

#include "core/base/Wording.h"
#include "core/sim/Limits.h"
#include "core/sim/decode/RoutineBuilder.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpglass::sim {
namespace {

/// Puts each frame above those of its callers. Callers come later in the list, except in recursion.
void placeFrames(Kernel &kernel)
{
    std::vector<std::uint64_t> firstRows(kernel.routines.size(), kernel.fixedRows.size());
    std::uint64_t rows = 0;
    auto site = kernel.callSites.rbegin();
    for (std::size_t index = kernel.routines.size(); index-- > 0;) {
        RowSpan &frame = kernel.routines[index].frame;
        const std::uint64_t end = firstRows[index] + frame.count;
        rows = std::max(rows, end);
        if (rows > limits::rowsPerWarp) {
            throw Unsupported{
                fmt::format("a kernel with more than {} registers", groupedText(limits::rowsPerWarp))};
        }
        frame.first = rowAfter(Slot::Zero, firstRows[index]);
        for (; site != kernel.callSites.rend() && site->caller == index; ++site) {
            for (const std::uint32_t callee : site->callees) {
                firstRows[callee] = std::max(firstRows[callee], end);
            }
        }
    }
    kernel.rowsPerWarp = rows;
}

void relocate(Kernel &kernel, const std::vector<std::uint32_t> &listOwners)
{
    const auto place = [&](Slot &slot, std::uint32_t routine) {
        slot = RegisterFrame::placed(slot, kernel.routines[routine].frame.first);
    };
    for (std::size_t pc = 0; pc < kernel.ops.size(); ++pc) {
        for (Slot &slot : kernel.ops[pc].operands) {
            place(slot, kernel.origins[pc].routine);
        }
    }
    for (std::size_t list = 0; list < kernel.slotLists.size(); ++list) {
        for (Slot &slot : kernel.slotLists[list]) {
            place(slot, listOwners[list]);
        }
    }
    for (CallSite &site : kernel.callSites) {
        place(site.result.first, site.caller);
        for (RowSpan &argument : site.arguments) {
            place(argument.first, site.caller);
        }
    }
    for (Routine &routine : kernel.routines) {
        for (auto &[variable, rows] : routine.parameters) {
            rows.first = RegisterFrame::placed(rows.first, routine.frame.first);
        }
        for (auto &slot : routine.registers) {
            slot = slot ? std::optional(RegisterFrame::placed(*slot, routine.frame.first)) : std::nullopt;
        }
    }
}

} // namespace

Result<Kernel> lower(const std::shared_ptr<const ptx::Program> &program, std::uint32_t function,
                     std::span<const std::uint64_t> addresses, const LoweringOptions &options)
{
    try {
        KernelBuilder builder(program, function, addresses, options);
        for (std::uint32_t routine = 0; routine < builder.kernel.routines.size(); ++routine) {
            RoutineBuilder(builder, routine).build();
        }
        placeFrames(builder.kernel);
        relocate(builder.kernel, builder.listOwners);
        if (options.native && options.instructionSet) {
            addNativeCode(builder.kernel, *options.instructionSet);
        }
        return std::move(builder.kernel);
    } catch (const Unsupported &refusal) {
        return fail(errorOf(refusal, *program));
    }
}

} // namespace warpglass::sim
