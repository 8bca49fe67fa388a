#include "core/debug/LocationFlow.h"

#include "core/sim/decode/Syntax.h"

#include <algorithm>
#include <ranges>

namespace warpglass::debug {
namespace {

using Location = const VariableLocation *;

bool isSamePlace(Location one, Location other)
{
    return one == other
           || (one != nullptr && other != nullptr && one->kind == other->kind && one->name == other->name
               && one->number == other->number);
}

bool needsRegister(Location location)
{
    using enum VariableLocation::Kind;
    return location != nullptr && (location->kind == Register || location->kind == Pointee);
}

enum class RegisterUse { Read, Write };

class LocationFlow
{
public:
    LocationFlow(const SourceVariable &variable, const ptx::Program &program, const ptx::Function &function,
                 const ptx::ControlFlow &flow)
        : m_variable(variable)
        , m_program(program)
        , m_function(function)
        , m_flow(flow)
        , m_before(function.instructions.size())
        , m_atExits(flow.blocks.size())
    {}

    /// A block's exit can only go from a location to none, so this ends.
    std::vector<Location> solve(std::vector<SourceLocation> assignmentLines)
    {
        for (bool changed = true; std::exchange(changed, false);) {
            for (const std::uint32_t block : m_flow.order) {
                std::optional<Location> &known = m_atExits[block];
                const Location found = pass(m_flow.blocks[block], atEntry(block));
                if (!known || (*known != nullptr && !isSamePlace(*known, found))) {
                    known = known ? nullptr : found;
                    changed = true;
                }
            }
        }
        if (hasDroppedAssignment(std::move(assignmentLines))) {
            forgetStaleLocations();
        }
        return std::move(m_before);
    }

private:
    /// Predecessors that have not been looked at yet lie round a loop, and get their say in the next round.
    Location atEntry(std::uint32_t block) const
    {
        std::optional<Location> agreed =
            block == m_flow.order.front() ? std::optional<Location>(nullptr) : std::nullopt;
        for (const std::uint32_t predecessor : m_flow.blocks[block].predecessors) {
            if (const std::optional<Location> &exit = m_atExits[predecessor]) {
                agreed = !agreed || isSamePlace(*agreed, *exit) ? *exit : nullptr;
            }
        }
        return agreed.value_or(nullptr);
    }

    Location pass(const ptx::BasicBlock &block, Location current)
    {
        for (std::uint32_t at = block.begin; at < block.end; ++at) {
            const Location listed = listedAt(at);
            if (listed == nullptr || beginsAt(*listed, at)) {
                current = listed;
            }
            m_before[at] = current;
            if (writes(at, listed)) {
                current = m_function.instructions[at].guard ? nullptr : listed;
            } else if (writes(at, current)) {
                current = nullptr;
            }
        }
        return current;
    }

    Location listedAt(std::uint32_t instruction) const
    {
        for (const VariableLocation &location : m_variable.locations | std::views::reverse) {
            if (!location.range || location.range->holds(m_function.instructions[instruction].ptxLine)) {
                return &location;
            }
        }
        return nullptr;
    }

    /// A variable's only register has its value once it has been written. Its only other place always has.
    bool beginsAt(const VariableLocation &location, std::uint32_t instruction) const
    {
        if (!location.range) {
            return !needsRegister(&location);
        }
        return instruction == 0 || m_function.instructions[instruction - 1].ptxLine < location.range->begin;
    }

    /// Each move of the variable accounts for one assignment in the line that it follows.
    bool hasDroppedAssignment(std::vector<SourceLocation> lines) const
    {
        for (std::uint32_t at = 0; at + 1 < m_function.instructions.size(); ++at) {
            const Location next = listedAt(at + 1);
            const bool moves = next != nullptr && (next->range ? beginsAt(*next, at + 1) : writes(at, next));
            const auto line =
                std::ranges::find(lines, m_program.locationOf(m_function.instructions[at].line));
            if (moves && line != lines.end() && !isJoin(*next)) {
                lines.erase(line);
            }
        }
        return !m_variable.type.isConst && !lines.empty();
    }

    /// Where paths join, each copies the variable to one register, from which it is copied on.
    bool isJoin(const VariableLocation &location) const
    {
        int writers = 0;
        bool isCopy = false;
        for (std::uint32_t at = 0; at < m_function.instructions.size(); ++at) {
            if (writes(at, &location)) {
                const auto isSource = [&](const VariableLocation &other) {
                    return touches(at, &other, RegisterUse::Read);
                };
                ++writers;
                isCopy = m_function.instructions[at].opcode() == "mov"
                         && std::ranges::any_of(m_variable.locations, isSource);
            }
        }
        return location.range && (writers > 1 || isCopy);
    }

    /// Stores to a function's local memory are never dropped.
    void forgetStaleLocations()
    {
        std::map<std::string, std::vector<bool>> willBeRead;
        for (std::uint32_t at = 0; at < m_before.size(); ++at) {
            Location &location = m_before[at];
            if (location == nullptr || location->kind == VariableLocation::Kind::Pointee
                || location->name.starts_with("__local_depot")) {
                continue;
            }
            const auto [known, isNew] = willBeRead.try_emplace(location->name);
            if (isNew) {
                known->second = lifeOf(location);
            }
            location = known->second[at] ? location : nullptr;
        }
    }

    /// For each instruction, whether some path from there reads the location's register before it writes it.
    std::vector<bool> lifeOf(Location location) const
    {
        std::vector<bool> isLive(m_before.size() + 1);
        for (bool changed = true; std::exchange(changed, false);) {
            for (const std::uint32_t number : m_flow.order | std::views::reverse) {
                const ptx::BasicBlock &block = m_flow.blocks[number];
                bool live = std::ranges::any_of(
                    block.successors, [&](std::uint32_t next) { return isLive[m_flow.blocks[next].begin]; });
                for (std::uint32_t at = block.end; at-- > block.begin;) {
                    live = touches(at, location, RegisterUse::Read) || (live && !writes(at, location));
                    changed = changed || live != isLive[at];
                    isLive[at] = live;
                }
            }
        }
        return isLive;
    }

    bool writes(std::uint32_t instruction, Location location) const
    {
        return touches(instruction, location, RegisterUse::Write);
    }

    bool touches(std::uint32_t instruction, Location location, RegisterUse use) const
    {
        bool found = false;
        if (needsRegister(location)) {
            sim::forEachRegister(m_function.instructions[instruction],
                                 [&](std::uint32_t reg, bool isWritten) {
                                     found = found
                                             || (isWritten == (use == RegisterUse::Write)
                                                 && m_function.registers[reg].name == location->name);
                                 });
        }
        return found;
    }

    const SourceVariable &m_variable;
    const ptx::Program &m_program;
    const ptx::Function &m_function;
    const ptx::ControlFlow &m_flow;
    std::vector<Location> m_before;
    std::vector<std::optional<Location>> m_atExits;
};

} // namespace

std::vector<const VariableLocation *>
followLocations(const SourceVariable &variable, std::vector<SourceLocation> assignmentLines,
                const ptx::Program &program, const ptx::Function &function, const ptx::ControlFlow &flow)
{
    return LocationFlow(variable, program, function, flow).solve(std::move(assignmentLines));
}

} // namespace warpglass::debug
