#include "core/analysis/Places.h"

#include "core/base/Wording.h"

#include <fmt/format.h>

namespace warpglass::analysis {
namespace {

/// A function reaches its structs' fields through the array that holds all its variables.
std::optional<ArrayElement> namedLocalAt(const sim::Kernel &kernel, const MemoryAccess &access,
                                         std::uint64_t offset)
{
    const std::uint32_t whole = sim::address::localVariableOf(access.region.start);
    const auto parts =
        std::span(kernel.localVariables).subspan(whole + 1, kernel.localVariables[whole].parts);
    const auto after = std::ranges::upper_bound(parts, offset, {}, &sim::LocalVariable::offset);
    if (after == parts.begin() || offset - after[-1].offset >= after[-1].bytes) {
        return std::nullopt;
    }
    const sim::LocalVariable &part = after[-1];
    return ArrayElement{part.name,
                        static_cast<std::int64_t>((offset - part.offset) / part.layout.elementBytes),
                        part.layout.extents.empty(), part.layout.extents};
}

} // namespace

std::uint32_t allocationOf(const WatchedBuffer &buffer)
{
    return sim::address::numberOf(static_cast<std::uint64_t>(buffer.address));
}

std::string threadText(const Context &context, ThreadId id)
{
    return toText(coordinatesOf(id, context.launch->call().shape));
}

std::string lineText(const Context &context, LineId line)
{
    return context.kernel->program->lineText(line);
}

std::string ArrayElement::text() const
{
    if (name.find(' ') != std::string::npos) {
        return fmt::format("element {} of {}", index, name);
    }
    return isAlone ? name : name + indexText(index, extents);
}

ArrayElement elementAt(const Context &context, const MemoryAccess &access, std::uint64_t offset)
{
    if (access.space == sim::address::Kind::Local) {
        if (auto named = namedLocalAt(*context.kernel, access, offset)) {
            return std::move(*named);
        }
    }
    sim::RegionLabel label = labelOf(context, access.region.start);
    const std::uint64_t bytes = label.elementBytes != 0 ? label.elementBytes : access.elementBytes;
    const bool isArray =
        !label.extents.empty() || (access.space == sim::address::Kind::Allocation && label.elementBytes != 0);
    return {std::move(label.name), static_cast<std::int64_t>(offset / bytes),
            !isArray && access.region.bytes == bytes, std::move(label.extents)};
}

ArrayElement elementAt(const Context &context, std::uint64_t address, std::uint8_t elementBytes)
{
    MemoryAccess access{{.elementBytes = elementBytes}};
    access.space = sim::address::kindOf(address);
    access.region = regionOf(context, address);
    return elementAt(context, access, address - access.region.start);
}

} // namespace warpglass::analysis
