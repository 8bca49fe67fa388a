#include "core/compile/reflect/SourceSymbols.h"

#include "core/compile/reflect/Assignments.h"
#include "core/compile/reflect/DwarfEntry.h"
#include "core/compile/reflect/PtxDwarf.h"
#include "core/compile/reflect/SharedProbe.h"

namespace warpglass::compile {
namespace {

class SymbolReader
{
public:
    explicit SymbolReader(std::string_view ptx)
        : m_dwarf(ptx)
    {}

    SourceSymbols read()
    {
        forEachUnit(m_dwarf.image(), [this](const DwarfEntry &unit) { findFunctions(unit); });
        return std::move(m_symbols);
    }

private:
    /// Members of classes and lambdas lie inside other entries.
    void findFunctions(const DwarfEntry &parent)
    {
        for (const DwarfEntry &entry : parent.children()) {
            if (entry.tag() == DW_TAG_subprogram && entry.has(DW_AT_low_pc)) {
                FunctionSymbols function{entry.symbol()};
                addScope(entry, std::nullopt, function);
                m_symbols.functions.push_back(std::move(function));
            } else if (entry.tag() == DW_TAG_variable && entry.space() == AddressClass::Shared) {
                m_symbols.shared.push_back({.name = entry.name(), .type = typeOf(entry)});
            }
            findFunctions(entry);
        }
    }

    void addScope(const DwarfEntry &entry, std::optional<std::uint32_t> parent, FunctionSymbols &function)
    {
        const auto index = static_cast<std::uint32_t>(function.scopes.size());
        SourceScope &scope = function.scopes.emplace_back(
            SourceScope{.parent = parent,
                        .function = entry.tag() == DW_TAG_lexical_block ? "" : entry.name(),
                        .file = static_cast<std::uint32_t>(entry.number(DW_AT_decl_file)),
                        .callFile = static_cast<std::uint32_t>(entry.number(DW_AT_call_file)),
                        .callLine = static_cast<int>(entry.number(DW_AT_call_line))});
        for (const auto &[begin, end] : entry.ranges()) {
            scope.ranges.push_back({static_cast<int>(begin), static_cast<int>(end)});
        }
        for (const DwarfEntry &child : entry.children()) {
            if (child.tag() == DW_TAG_lexical_block || child.tag() == DW_TAG_inlined_subroutine) {
                addScope(child, index, function);
            } else if (child.tag() == DW_TAG_variable || child.tag() == DW_TAG_formal_parameter) {
                addVariable(child, function.symbol, function.scopes[index]);
            }
        }
    }

    void addVariable(const DwarfEntry &entry, const std::string &function, SourceScope &scope)
    {
        const std::string name = entry.name();
        Type type = typeOf(entry);
        if (name.starts_with(sharedProbePrefix) && type.kind == TypeKind::Pointer) {
            m_symbols.shared.push_back({function, name.substr(sharedProbePrefix.size()), type.element()});
        } else if (!name.empty() && entry.space() != AddressClass::Shared) {
            scope.variables.push_back({name, std::move(type), static_cast<int>(entry.number(DW_AT_decl_line)),
                                       entry.tag() == DW_TAG_formal_parameter, locationsOf(entry)});
        }
    }

    std::vector<VariableLocation> locationsOf(const DwarfEntry &variable) const
    {
        if (const auto constant = variable.constant()) {
            return {{.kind = VariableLocation::Kind::Constant, .number = *constant}};
        }
        std::vector<VariableLocation> locations;
        for (const DwarfEntry::Location &found : variable.locations()) {
            VariableLocation &location = locations.emplace_back(interpret(found.steps));
            if (found.range) {
                location.range = {static_cast<int>(found.range->first),
                                  static_cast<int>(found.range->second)};
            }
        }
        return locations;
    }

    /// Takes the few expressions whose meaning is certain. Any other leaves the variable unavailable.
    VariableLocation interpret(std::span<const Dwarf_Op> steps) const
    {
        using enum VariableLocation::Kind;
        if (steps.empty() || steps.size() > 2) {
            return {};
        }
        const Dwarf_Op &first = steps.front();
        const bool isAlone = steps.size() == 1;
        if (first.atom == DW_OP_regx && isAlone) {
            return {Register, registerNamed(first.number)};
        }
        if (first.atom == DW_OP_bregx && isAlone) {
            return {Pointee, registerNamed(first.number), static_cast<std::int64_t>(first.number2)};
        }
        if (first.atom == DW_OP_addr && (isAlone || steps[1].atom == DW_OP_plus_uconst)) {
            const PtxDwarf::Place place = m_dwarf.placeAt(first.number);
            return {Memory, place.variable,
                    static_cast<std::int64_t>(place.offset + (isAlone ? 0 : steps[1].number))};
        }
        const bool isConstant = first.atom == DW_OP_constu || first.atom == DW_OP_consts;
        if (isConstant && (isAlone || steps[1].atom == DW_OP_stack_value)) {
            return {.kind = Constant, .number = static_cast<std::int64_t>(first.number)};
        }
        return {};
    }

    PtxDwarf m_dwarf;
    SourceSymbols m_symbols;
};

} // namespace

SourceSymbols readSourceSymbols(std::string_view ptx, const std::vector<SourceFile> &files)
{
    SourceSymbols symbols = SymbolReader(ptx).read();
    for (const SourceFile &file : files) {
        symbols.assignments[&file == &files.front() ? "" : file.path] = assignmentsIn(file.text);
    }
    return symbols;
}

} // namespace warpglass::compile
