#include "core/debug/Variables.h"

#include "core/base/Containers.h"
#include "core/debug/BlockView.h"
#include "core/sim/decode/Syntax.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace warpglass::debug {
namespace {

/// One object in every lane.
struct ObjectColumn
{
    LaneMask inScope = 0;
    std::array<std::optional<LaneObject>, warpSize> values;

    template <class Change>
    ObjectColumn changed(const Change &change) const
    {
        ObjectColumn next{inScope};
        for (const unsigned lane : LanesOf(inScope)) {
            next.values[lane] = values[lane] ? std::optional(change(*values[lane])) : std::nullopt;
        }
        return next;
    }
};

bool hasParts(const Type &type)
{
    const bool pointsAtValue = type.kind == TypeKind::Pointer && type.element().kind != TypeKind::Void
                               && type.element().kind != TypeKind::Opaque;
    return pointsAtValue || !type.fields.empty() || type.length != 0;
}

/// The scopes from the frame's function inwards, as far as the next inlined call.
std::vector<std::uint32_t> scopesOf(const SourceFrame &frame)
{
    const std::span<const SourceScope> all = frame.map->scopes();
    std::vector<std::uint32_t> scopes;
    for (auto scope = frame.map->scopeAt(frame.instruction); scope; scope = all[*scope].parent) {
        scopes.insert(scopes.begin(), *scope);
        if (*scope == frame.scope) {
            return scopes;
        }
        if (!all[*scope].function.empty()) {
            scopes.clear();
        }
    }
    return {};
}

class VariableTable
{
public:
    VariableTable(const Context &context, const WrittenMemory &written, std::span<const std::string> expanded)
        : m_context(context)
        , m_written(written)
        , m_expanded(expanded)
    {}

    /// Another lane is in the same call if it has the same function at the same depth.
    void findFrames(const SourceMap &source, const LanePositions &lanes, unsigned leader, std::size_t frame)
    {
        const std::vector<SourceFrame> leading = source.framesOf(m_context, leader, lanes[leader].pc);
        m_leading = leading.at(frame);
        const std::size_t depth = leading.size() - frame;
        for (unsigned lane = 0; lane < warpSize; ++lane) {
            const std::vector<SourceFrame> own = lanes[lane].isInFlight()
                                                     ? source.framesOf(m_context, lane, lanes[lane].pc)
                                                     : std::vector<SourceFrame>();
            if (own.size() >= depth && own[own.size() - depth].map == m_leading.map
                && own[own.size() - depth].scope == m_leading.scope) {
                m_frames[lane] = own[own.size() - depth];
                m_present |= laneBit(lane);
            }
        }
    }

    void addThreadIndex(const LanePositions &lanes)
    {
        const Dim3 block = m_context.launch->call().shape.block;
        const unsigned axes = block.z > 1 ? 3 : std::min(block.y, 2U);
        for (unsigned axis = 0; axis < axes; ++axis) {
            const std::string name = fmt::format("threadIdx.{}", "xyz"[axis]);
            VariableView &row = rows.emplace_back(VariableView{name, name, "unsigned int"});
            for (unsigned lane = 0; lane < warpSize; ++lane) {
                const auto [x, y, z] = sim::threadAt(block, m_context.warp->index, lane);
                row.values.push_back(
                    lanes[lane].state == LaneState::Absent
                        ? LaneValue{}
                        : LaneValue{Availability::Known, std::to_string(std::array{x, y, z}[axis])});
            }
        }
    }

    /// The latest to be declared comes first, as the likeliest to be of interest. A variable hides those of
    /// its name in the scopes around it.
    void addVariables()
    {
        std::vector<std::pair<const SourceVariable *, std::uint32_t>> visible;
        for (const std::uint32_t scope : scopesOf(m_leading)) {
            for (const SourceVariable &variable : m_leading.map->scopes()[scope].variables) {
                if (variable.isParameter || variable.line <= m_leading.location.line || hasValue(variable)) {
                    std::erase_if(visible,
                                  [&](const auto &other) { return other.first->name == variable.name; });
                    visible.emplace_back(&variable, scope);
                }
            }
        }
        std::ranges::stable_sort(visible, std::greater(), [](const auto &one) {
            return one.first->isParameter ? 0 : one.first->line;
        });
        for (const auto &[variable, scope] : visible) {
            ObjectColumn column;
            for (const unsigned lane : LanesOf(m_present)) {
                if (std::ranges::count(scopesOf(m_frames[lane]), scope) != 0) {
                    column.inScope |= laneBit(lane);
                    column.values[lane] =
                        LaneObject::of(*variable, m_frames[lane], {&m_context, &m_written, lane});
                }
            }
            add({variable->name, variable->name}, variable->type, column);
        }
    }

    /// These are the hardware's own state, so they are shown whether or not they have been written.
    void addRegisters()
    {
        const VariableView heading{.path = "%", .name = "PTX registers", .hasParts = true};
        rows.emplace_back(heading).values.resize(warpSize);
        if (std::ranges::count(m_expanded, heading.path) == 0) {
            return;
        }
        for (const std::uint32_t index : registersOfLine()) {
            ObjectColumn column{m_present};
            for (const unsigned lane : LanesOf(m_present)) {
                column.values[lane] =
                    LaneObject::ofRegister(index, m_frames[lane], {&m_context, &m_written, lane});
            }
            const std::string &name = m_leading.map->function().registers[index].name;
            addRow({.path = name, .name = name, .depth = 1}, column);
        }
    }

    std::vector<VariableView> rows;

private:
    /// The head of a `for` loop comes again after the lines of its body.
    bool hasValue(const SourceVariable &variable) const
    {
        const VariableLocation *location = m_leading.map->locate(variable, m_leading.instruction);
        return location != nullptr && location->kind == VariableLocation::Kind::Register;
    }

    std::vector<std::uint32_t> registersOfLine() const
    {
        const std::vector<ptx::Instruction> &instructions = m_leading.map->function().instructions;
        std::vector<std::uint32_t> registers;
        for (const ptx::Instruction &instruction : instructions) {
            sim::forEachRegister(instruction, [&](std::uint32_t index, bool /*isWritten*/) {
                if (instruction.line == instructions[m_leading.instruction].line
                    && registers.size() < maxShownElements && std::ranges::count(registers, index) == 0) {
                    registers.push_back(index);
                }
            });
        }
        return registers;
    }

    void addRow(VariableView row, const ObjectColumn &column)
    {
        row.values.resize(warpSize);
        for (const unsigned lane : LanesOf(column.inScope)) {
            const std::optional<std::string> text =
                column.values[lane] ? column.values[lane]->text() : std::nullopt;
            row.values[lane] = {text ? Availability::Known : Availability::Unavailable, text.value_or("")};
        }
        rows.push_back(std::move(row));
    }

    void add(VariableView row, const Type &type, const ObjectColumn &column)
    {
        row.type = row.type.empty() ? type.name : row.type;
        if (isReference(type)) {
            add(std::move(row), type.element(),
                column.changed([](const LaneObject &value) { return value.pointee(); }));
            return;
        }
        row.hasParts = hasParts(type);
        addRow(row, column);
        if (row.hasParts && std::ranges::count(m_expanded, row.path) != 0) {
            addParts(row, type, column);
        }
    }

    void addParts(const VariableView &whole, const Type &type, const ObjectColumn &column)
    {
        const auto addPart = [&](const std::string &suffix, const std::string &name, const Type &part,
                                 std::size_t offset) {
            add({.path = whole.path + suffix, .name = name, .depth = whole.depth + 1}, part,
                column.changed([&](const LaneObject &value) { return value.part(part, offset); }));
        };
        if (type.kind == TypeKind::Pointer) {
            add({.path = whole.path + "[0]", .name = '*' + whole.name, .depth = whole.depth + 1},
                type.element(), column.changed([](const LaneObject &value) { return value.pointee(); }));
        }
        for (const Field &field : type.fields) {
            addPart('.' + field.name, field.name, field.type, field.offset);
        }
        for (std::size_t index = 0; index < std::min(type.length, maxShownElements); ++index) {
            const std::string name = fmt::format("[{}]", index);
            addPart(name, name, type.element(), index * type.element().size);
        }
    }

    const Context &m_context;
    const WrittenMemory &m_written;
    std::span<const std::string> m_expanded;
    SourceFrame m_leading;
    LaneMask m_present = 0;
    std::array<SourceFrame, warpSize> m_frames;
};

} // namespace

std::vector<VariableView> variablesOf(const SourceMap &source, const Context &context,
                                      const WrittenMemory &written, const LanePositions &lanes,
                                      unsigned leader, std::size_t frame,
                                      std::span<const std::string> expanded)
{
    VariableTable table(context, written, expanded);
    table.findFrames(source, lanes, leader, frame);
    table.addThreadIndex(lanes);
    table.addVariables();
    table.addRegisters();
    return std::move(table.rows);
}

std::optional<LaneObject> objectNamed(std::string_view name, const SourceMap &source,
                                      const SourceFrame &frame, LaneMemory memory)
{
    const std::vector<std::uint32_t> scopes = scopesOf(frame);
    for (const std::uint32_t scope : scopes | std::views::reverse) {
        const SourceVariable *variable =
            findBy(frame.map->scopes()[scope].variables, name, &SourceVariable::name);
        if (variable && (variable->isParameter || variable->line <= frame.location.line)) {
            const std::optional<LaneObject> object = LaneObject::of(*variable, frame, memory);
            return object && isReference(variable->type) ? object->pointee() : object;
        }
    }
    for (const SharedArray &array : sharedArraysOf(source, *memory.context->launch)) {
        if (array.view.name == name && array.declared != nullptr) {
            return LaneObject::at(array.address, *array.declared, memory);
        }
    }
    return std::nullopt;
}

} // namespace warpglass::debug
