#include "core/sim/decode/Decoder.h"

#include "core/base/Wording.h"
#include "core/sim/decode/RoutineBuilder.h"
#include "core/sim/ops/Families.h"
#include "core/sim/ops/Predicates.h"

#include <algorithm>

namespace warpglass::sim {
namespace {

using Kind = ptx::Operand::Kind;

constexpr std::size_t mostParts = 31;

const Op *copyRow(Context &context, const Op &op)
{
    copyLanes(context.row(op.operands[1]), context.row(op.operands[0]), context.active);
    return &op + 1;
}

const Op *extend(Context &context, const Op &op)
{
    for (const unsigned lane : LanesOf(context.active)) {
        context.set(op.operands[0], lane, context.get<std::int32_t>(op.operands[1], lane) >> 31);
    }
    return &op + 1;
}

const Op *addressOfLocal(Context &context, const Op &op)
{
    const Row &tops = context.warp->stackTop;
    for (LaneMask rest = context.active; rest != 0;) {
        const LaneMask lanes = lanesLikeFirst(tops, rest);
        const std::uint64_t start = address::ofLocal(op.table, tops[firstLane(lanes)] - op.mode) + op.offset;
        fillLanes(context.row(op.operands[0]), start, lanes);
        fillLanes(context.row(rowAfter(op.operands[0])), start >> 32, lanes);
        rest &= ~lanes;
    }
    return &op + 1;
}

} // namespace

Decoder::Decoder(RoutineBuilder &routine, const ptx::Instruction &instruction)
    : m_routine(routine)
    , m_instruction(instruction)
    , m_opcode(instruction.opcode())
{
    std::string_view rest = std::string_view(instruction.spelling).substr(m_opcode.size());
    while (!rest.empty()) {
        m_modifiers.push_back(rest.substr(1, rest.find('.', 1) - 1));
        rest.remove_prefix(m_modifiers.back().size() + 1);
    }
    if (m_modifiers.size() > mostParts || operandCount() > mostParts) {
        refuse();
    }
    m_untakenModifiers = m_modifiers;
}

bool Decoder::take(std::string_view modifier)
{
    return takeOneOf({modifier}).has_value();
}

std::optional<unsigned> Decoder::takeOneOf(std::initializer_list<std::string_view> choices)
{
    const auto modifier = std::ranges::find_first_of(m_untakenModifiers, choices);
    if (modifier == m_untakenModifiers.end()) {
        return std::nullopt;
    }
    const auto *choice = std::ranges::find(choices, *modifier);
    m_untakenModifiers.erase(modifier);
    return choice - choices.begin();
}

std::optional<DataType> Decoder::takeType()
{
    for (const std::string_view modifier : m_untakenModifiers) {
        if (const auto type = ptx::typeNamed(modifier)) {
            take(modifier);
            return type;
        }
    }
    return std::nullopt;
}

StateSpace Decoder::takeSpace()
{
    for (const std::string_view modifier : m_modifiers) {
        if (const auto space = ptx::spaceNamed(modifier); space && take(modifier)) {
            return *space;
        }
    }
    return StateSpace::Generic;
}

void Decoder::takeAllStartingWith(std::string_view prefix)
{
    std::erase_if(m_untakenModifiers, [prefix](std::string_view name) { return name.starts_with(prefix); });
}

void Decoder::takeEverything()
{
    m_untakenModifiers.clear();
    m_takenOperands = (1U << operandCount()) - 1;
}

const ptx::Operand &Decoder::operand(std::size_t index)
{
    if (index >= operandCount()) {
        refuse("an operand is missing");
    }
    m_takenOperands |= 1U << index;
    return m_instruction.operands[index];
}

std::span<const ptx::Operand> Decoder::items(std::size_t index)
{
    const ptx::Operand &whole = operand(index);
    return whole.items.empty() ? std::span(&whole, 1) : std::span(whole.items);
}

Slot Decoder::registerSlot(const ptx::Operand &reg, DataType type)
{
    const ptx::Register &declared = m_routine.function.registers[reg.index];
    if ((declared.type == DataType::Pred) != (type == DataType::Pred) || rowsOf(declared.type) < rowsOf(type)
        || reg.value != 0) {
        refuse(quotedText(declared.name) + " does not suit it");
    }
    return m_routine.frame.slotOf(reg.index);
}

Slot Decoder::addressOfVariable(const ptx::Operand &variable, DataType type)
{
    const ptx::Variable &declared = m_routine.builder.program().variables[variable.index];
    const auto &parameters = m_routine.function.parameters;
    if (ptx::sizeOf(type) != 8 && (declared.space != StateSpace::Shared || ptx::sizeOf(type) != 4)) {
        refuse("an address does not fit its type");
    }
    if (const auto *local = m_routine.local(variable.index)) {
        const Slot slot = scratch(2);
        emitAddressOfLocal(slot, local->number, local->depth, variable.value);
        return slot;
    }
    if (const auto start = m_routine.builder.addressOf(variable.index)) {
        return constant(*start + variable.value, type);
    }
    const auto parameter = std::ranges::find(parameters, variable.index);
    if (parameter == parameters.end()) {
        refuse(quotedText(ptx::plainName(declared.name))
               + (declared.opaque ? " is a texture or a surface" : " is not defined"));
    }
    return constant(address::ofArgument(parameter - parameters.begin()) + variable.value, type);
}

Slot Decoder::source(const ptx::Operand &value, DataType type)
{
    if (value.bracketed || (value.negated && type != DataType::Pred)) {
        refuse("an operand does not suit it");
    }
    if (value.negated) {
        ptx::Operand plain = value;
        plain.negated = false;
        const Slot slot = scratch();
        emit(copyPredicate, {slot, source(plain, type)}, allLanes);
        return slot;
    }
    switch (value.kind) {
    case Kind::Register:
        return registerSlot(value, type);
    case Kind::Integer:
    case Kind::Float32:
    case Kind::Float64:
        return constant(ptx::literalBits(value, type), type);
    case Kind::Special:
        if (value.value != 0) {
            refuse("an operand does not suit it");
        }
        return specialRegister(*this, m_routine.builder.program().specials[value.index], type);
    case Kind::Variable:
        return addressOfVariable(value, type);
    case Kind::Function:
        return constant(address::ofFunction(value.index), type);
    default:
        refuse("an operand does not suit it");
    }
}

Slot Decoder::destination(const ptx::Operand &target, DataType type)
{
    if (target.kind == Kind::Sink) {
        return scratch(rowsOf(type));
    }
    if (target.kind != Kind::Register || target.bracketed || target.negated) {
        refuse("its result is not a register");
    }
    const Slot slot = registerSlot(target, type);
    if (rowsOf(m_routine.function.registers[target.index].type) > rowsOf(type)) {
        const VectorHandlers *table = m_routine.vectorHandlers();
        const Slot signs = ptx::isSigned(type) ? slot : Slot::Zero;
        m_extensions.push_back(
            {table ? table->shiftRightSigned : extend, {rowAfter(slot), signs, constant(31)}});
    }
    return slot;
}

std::vector<Slot> Decoder::itemRows(std::size_t index, DataType type, OperandRole role)
{
    std::vector<Slot> rows;
    for (const ptx::Operand &item : items(index)) {
        const Slot slot = role == OperandRole::Source ? source(item, type) : destination(item, type);
        for (unsigned row = 0; row < rowsOf(type); ++row) {
            rows.push_back(rowAfter(slot, row));
        }
    }
    return rows;
}

AddressSlots Decoder::address(const ptx::Operand &place, StateSpace space)
{
    if (!place.bracketed) {
        refuse("an address is missing");
    }
    if (place.kind == Kind::SignedIndexed || place.kind == Kind::UnsignedIndexed) {
        const Slot low = source(place.items[0], DataType::U64);
        return {low,
                rowAfter(low),
                place.value,
                Addressing::Indexed,
                source(place.items[1], DataType::U32),
                static_cast<std::uint8_t>(place.index),
                place.kind == Kind::SignedIndexed};
    }
    ptx::Operand base = place;
    base.bracketed = false;
    base.value = 0;
    if (space == StateSpace::Shared
        || (base.kind == Kind::Variable
            && m_routine.builder.program().variables[base.index].space == StateSpace::Shared)) {
        return {source(base, DataType::U32), constant(address::sharedHighWord), place.value,
                Addressing::Shared};
    }
    const Slot low = source(base, DataType::U64);
    return {low, rowAfter(low), place.value};
}

std::pair<Slot, LaneMask> Decoder::guard()
{
    return {registerSlot(*m_instruction.guard, DataType::Pred), m_instruction.guard->negated ? allLanes : 0};
}

Slot Decoder::constant(std::uint64_t bits, DataType type)
{
    if (type == DataType::Pred) {
        bits = bits != 0 ? allLanes : 0;
    }
    std::vector<FixedRow> rows(rowsOf(type));
    for (FixedRow &row : rows) {
        row.value = static_cast<std::uint32_t>(bits);
        bits >>= 32;
    }
    return m_routine.builder.fixedRows(rows);
}

Slot Decoder::scratch(unsigned rows)
{
    return m_routine.frame.scratch(rows);
}

Slot Decoder::carry()
{
    return m_routine.carry();
}

std::uint32_t Decoder::addSlotList(std::vector<Slot> list)
{
    m_routine.builder.listOwners.push_back(m_routine.index);
    m_routine.builder.kernel.slotLists.push_back(std::move(list));
    return m_routine.builder.listOwners.size() - 1;
}

bool Decoder::emit(const Op &op)
{
    m_routine.emit(op);
    return true;
}

bool Decoder::emitRowCopy(Slot to, Slot from, unsigned rows)
{
    const VectorHandlers *table = m_routine.vectorHandlers();
    for (unsigned row = 0; row < rows; ++row) {
        emit(table ? table->copy : copyRow, {rowAfter(to, row), rowAfter(from, row)});
    }
    return true;
}

void Decoder::emitAddressOfLocal(Slot to, std::uint32_t variable, std::uint32_t depth, std::int64_t offset)
{
    emit({addressOfLocal, {to}, depth, variable, offset});
}

bool Decoder::emitCopy(const ptx::Operand &target, Slot from, DataType type)
{
    if (target.kind == Kind::Register
        && rowsOf(m_routine.function.registers[target.index].type) == rowsOf(type) && isUsedUp()
        && m_routine.frame.alias(target.index, from)) {
        return true;
    }
    const Slot to = destination(target, type);
    if (type == DataType::Pred) {
        return emit(copyPredicate, {to, from});
    }
    return emitRowCopy(to, from, rowsOf(type));
}

bool Decoder::emitGroupWait(Op op)
{
    op.mode += static_cast<std::uint32_t>(operand(0).value);
    return operand(0).kind == Kind::Integer && emit(op);
}

void Decoder::emitWarpMeeting()
{
    Op meeting{.run = meetLanes, .mode = SameInstruction};
    meeting.operands[Members] = constant(allLanes);
    emit(meeting);
}

void Decoder::refuse(std::string reason) const
{
    constexpr std::size_t longest = 120;
    std::string missing = missingFeature(m_instruction.spelling);
    throw Unsupported{'`' + m_instruction.spelling.substr(0, longest) + '`',
                      missing.empty() ? std::move(reason) : std::move(missing)};
}

bool Decoder::isUsedUp() const
{
    return m_untakenModifiers.empty() && m_takenOperands + 1 == 1U << operandCount();
}

void Decoder::finish()
{
    for (const Op &op : m_extensions) {
        emit(op);
    }
}

void Decoder::restart()
{
    m_untakenModifiers = m_modifiers;
    m_takenOperands = 0;
    m_extensions.clear();
}

} // namespace warpglass::sim
