#include "core/compile/reflect/DebugInfo.h"

#include "core/compile/reflect/DwarfEntry.h"
#include "core/compile/reflect/SharedProbe.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpglass::compile {
namespace {

std::vector<Parameter> parametersOf(const DwarfEntry &function)
{
    std::vector<Parameter> parameters;
    for (const DwarfEntry &child : function.children()) {
        if (child.tag() == DW_TAG_formal_parameter) {
            // The parameters of a pack all have its name.
            const std::string name = child.name();
            const bool isUsable =
                !name.empty() && std::ranges::count(parameters, name, &Parameter::name) == 0;
            parameters.push_back({isUsable ? name : fmt::format("arg{}", parameters.size()), typeOf(child)});
        }
    }
    return parameters;
}

void collect(const DwarfEntry &scope, std::span<const std::string> symbols, DebugInfo &info)
{
    for (const DwarfEntry &entry : scope.children()) {
        const AddressClass space = entry.space();
        if (entry.tag() == DW_TAG_namespace) {
            collect(entry, symbols, info);
        } else if (entry.tag() == DW_TAG_subprogram && std::ranges::count(symbols, entry.symbol()) > 0) {
            info.parameters[entry.symbol()] = parametersOf(entry);
        } else if (entry.tag() == DW_TAG_variable
                   && (space == AddressClass::Constant || space == AddressClass::Global)) {
            VariableInfo variable{demangled(entry.symbol()), entry.symbol(),
                                  space == AddressClass::Constant ? VariableSpace::Constant
                                                                  : VariableSpace::Device,
                                  typeOf(entry)};
            info.variables.push_back(
                {std::move(variable), entry.file(), static_cast<int>(entry.number(DW_AT_decl_line))});
        }
    }
}

void addDeclaration(std::string name, std::uint32_t offset, const Type &type,
                    std::vector<LocalDeclaration> &list)
{
    ArrayLayout layout;
    const Type *element = &type;
    for (; element->kind == TypeKind::Array; element = &element->element()) {
        layout.extents.push_back(element->length);
    }
    layout.elementBytes = element->size;
    if (type.size != 0 && !name.empty()) {
        list.push_back({std::move(name), offset, static_cast<std::uint32_t>(type.size), std::move(layout)});
    }
}

void addVariable(const DwarfEntry &variable, FunctionVariables &function)
{
    const std::string name = variable.name();
    if (name.starts_with(sharedProbePrefix)) {
        if (const Type pointer = typeOf(variable); pointer.kind == TypeKind::Pointer) {
            addDeclaration(name.substr(sharedProbePrefix.size()), 0, pointer.element(), function.shared);
        }
        return;
    }
    for (const auto &[steps, range] : variable.locations()) {
        if (steps.size() == 1 && steps.front().atom == DW_OP_regx) {
            function.registers.emplace_back(registerNamed(steps.front().number), name);
        } else if (variable.space() == AddressClass::Local && !steps.empty()
                   && steps.back().atom == DW_OP_plus_uconst) {
            addDeclaration(name, steps.back().number, typeOf(variable), function.locals);
        }
    }
}

/// `function` is the one that the scope lies in, if any.
void collectVariables(const DwarfEntry &scope, FunctionVariables *function,
                      std::vector<FunctionVariables> &all)
{
    for (const DwarfEntry &entry : scope.children()) {
        if (entry.tag() == DW_TAG_subprogram) {
            FunctionVariables inner{entry.symbol()};
            collectVariables(entry, &inner, all);
            if (!inner.locals.empty() || !inner.shared.empty() || !inner.registers.empty()) {
                all.push_back(std::move(inner));
            }
        } else if (entry.tag() != DW_TAG_variable && entry.tag() != DW_TAG_formal_parameter) {
            collectVariables(entry, function, all);
        } else if (function != nullptr) {
            addVariable(entry, *function);
        }
    }
}

} // namespace

DebugInfo readDebugInfo(std::vector<std::byte> cubin, std::span<const std::string> symbols)
{
    DebugInfo info;
    forEachUnit(cubin, [&](const DwarfEntry &unit) { collect(unit, symbols, info); });
    return info;
}

std::vector<FunctionVariables> readFunctionVariables(std::vector<std::byte> cubin)
{
    std::vector<FunctionVariables> functions;
    forEachUnit(cubin, [&](const DwarfEntry &unit) { collectVariables(unit, nullptr, functions); });
    return functions;
}

} // namespace warpglass::compile
