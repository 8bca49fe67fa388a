#pragma once

#include "core/model/Trace.h"
#include "core/model/Type.h"
#include "core/model/WrittenBytes.h"
#include "core/sim/decode/Syntax.h"
#include "core/sim/run/CallStack.h"
#include "core/sim/run/LaunchState.h"

/// Where an event happened, in the user's terms.
namespace warpglass::analysis {

using sim::addressIn;
using sim::allLanes;
using sim::Context;
using sim::firstLane;
using sim::functionAt;
using sim::hasModifier;
using sim::instructionAt;
using sim::isParameter;
using sim::isStackAddress;
using sim::laneBit;
using sim::LaneMask;
using sim::LanesOf;
using sim::lineAt;
using sim::LineId;
using sim::MemoryAccess;
using sim::Op;
using sim::Row;
using sim::threadOf;
using sim::typesOf;
using sim::warpSize;

/// One of a job's buffers.
struct WatchedBuffer
{
    std::string name;
    DeviceAddress address = DeviceAddress::Null;
    std::uint64_t bytes = 0;
    Type element;
    std::shared_ptr<const WrittenBytes> written; ///< As in Buffer, before the first launch.
};

/// Its place in Memory::extents().
std::uint32_t allocationOf(const WatchedBuffer &buffer);

/// "thread 4 of block 3"
std::string threadText(const Context &context, ThreadId id);

inline const SourceLocation &locationAt(const Context &context, const Op &op, unsigned lane)
{
    return context.kernel->program->locationOf(lineAt(context, op, lane));
}

/// "line 7", or "line 7 of helpers.cuh".
std::string lineText(const Context &context, LineId line);

/// An instruction of one of a kernel's routines.
struct InstructionSite
{
    std::uint32_t routine = 0;
    std::uint32_t instruction = 0;

    static InstructionSite at(const sim::Kernel &kernel, std::uint32_t pc)
    {
        return {kernel.origins[pc].routine, kernel.origins[pc].instruction};
    }

    auto operator<=>(const InstructionSite &) const = default;
};

/// An element of a buffer or a variable.
struct ArrayElement
{
    std::string name;
    std::int64_t index = 0;
    bool isAlone = false; ///< The variable has no other.
    std::vector<std::uint32_t> extents;

    /// "tile[4]", "total" or "element 4 of a heap allocation".
    std::string text() const;
};

/// `offset` counts from the start of the access's region.
ArrayElement elementAt(const Context &context, const MemoryAccess &access, std::uint64_t offset);

/// The element at a generic address, which has to be in a variable or a buffer.
ArrayElement elementAt(const Context &context, std::uint64_t address, std::uint8_t elementBytes);

/// What an observer keeps for each block in flight. A block finds what the last with its residentIndex left.
template <class State>
class PerBlock
{
public:
    State &take(const sim::Block &block)
    {
        m_states.resize(std::max<std::size_t>(m_states.size(), block.residentIndex + 1));
        return m_states[block.residentIndex];
    }

    State &operator[](const sim::Block &block) { return m_states[block.residentIndex]; }
    const State &operator[](const sim::Block &block) const { return m_states[block.residentIndex]; }
    void clear() { m_states.clear(); }

private:
    std::vector<State> m_states;
};

} // namespace warpglass::analysis
