#include "core/ptx/BodyParser.h"

#include "core/base/Text.h"
#include "core/base/Wording.h"

#include <ranges>

namespace warpglass::ptx {
namespace {

constexpr std::size_t deepestScope = 256;
constexpr int deepestOperand = 4;

/// `.reg .b32 %r<9>`, or a single register if `count` is empty.
struct RegisterFamily
{
    DataType type = DataType::B32;
    std::optional<std::uint32_t> count;
};

struct BlockScope
{
    SymbolTable symbols;
    std::unordered_map<std::string_view, RegisterFamily> registers;
    std::unordered_map<std::string_view, std::uint32_t> labels; ///< Used or defined here.
};

class BodyParser
{
public:
    BodyParser(PtxLexer &lexer, ModuleScope &module, std::uint32_t function)
        : m_lexer(lexer)
        , m_module(module)
        , m_index(function)
        , m_function(module.program.functions[function])
    {}

    void parse(SymbolTable parameters);

private:
    void parseStatement();
    void parseDirective();
    void parseRegisters();
    void parseLabel(std::string_view name);
    void parseInstruction(Instruction instruction);
    Operand parseOperand(int depth);
    Operand parseList(std::string_view closing, int depth);
    Operand parseTerm();
    std::optional<Operand> findIn(BlockScope &scope, std::string_view name);
    Operand resolve(std::string_view name);
    std::uint32_t labelNamed(std::string_view name);
    void closeScope();
    void bindLabels(Operand &operand, Instruction &user) const;
    std::uint32_t nextInstruction() const
    {
        return static_cast<std::uint32_t>(m_function.instructions.size());
    }

    PtxLexer &m_lexer;
    ModuleScope &m_module;
    std::uint32_t m_index;
    Function &m_function;
    std::vector<BlockScope> m_scopes;
    std::vector<std::optional<std::uint32_t>> m_definitions; ///< For each label, the one that defines it.
};

void BodyParser::parse(SymbolTable parameters)
{
    m_lexer.expect("{");
    m_scopes.push_back({.symbols = std::move(parameters)});
    while (!m_scopes.empty()) {
        parseStatement();
    }
    for (Instruction &instruction : m_function.instructions) {
        for (Operand &operand : instruction.operands) {
            bindLabels(operand, instruction);
        }
    }
    for (Label &table : m_function.labels) {
        for (std::uint32_t &target : table.targets) {
            if (!m_definitions[target]) {
                m_lexer.fail(quotedText(m_function.labels[target].name) + " is not declared");
            }
            target = *m_definitions[target];
        }
    }
}

void BodyParser::parseStatement()
{
    Instruction instruction{.ptxLine = m_lexer.peek().line};
    if (m_lexer.accept("{")) {
        if (m_scopes.size() == deepestScope) {
            m_lexer.fail("braces are nested more than " + groupedText(deepestScope) + " deep");
        }
        m_scopes.emplace_back();
    } else if (m_lexer.accept("}")) {
        closeScope();
    } else if (m_lexer.at(PtxToken::Kind::Directive)) {
        parseDirective();
    } else if (m_lexer.accept("@")) {
        instruction.guard = parseTerm();
        if (instruction.guard->kind != Operand::Kind::Register) {
            m_lexer.fail("a guard is not a register");
        }
        instruction.spelling = m_lexer.expectWord();
        parseInstruction(std::move(instruction));
    } else if (!m_lexer.accept(";")) {
        const std::string_view word = m_lexer.expectWord();
        if (m_lexer.accept(":")) {
            parseLabel(word);
        } else {
            instruction.spelling = word;
            parseInstruction(std::move(instruction));
        }
    }
}

void BodyParser::parseDirective()
{
    if (m_lexer.accept(".loc")) {
        m_module.lines.parseLocation(m_lexer, m_index, nextInstruction());
    } else if (m_lexer.accept(".reg")) {
        parseRegisters();
    } else if (m_lexer.accept(".pragma")) {
        m_lexer.skipStatement();
    } else {
        parseVariables(m_lexer, m_module.program, m_scopes.back().symbols, m_module.symbols, false);
    }
}

void BodyParser::parseRegisters()
{
    const auto type =
        m_lexer.at(PtxToken::Kind::Directive) ? typeNamed(m_lexer.peek().text.substr(1)) : std::nullopt;
    if (!type) { // Instructions that use these registers will have a problem.
        m_lexer.skipStatement();
        return;
    }
    m_lexer.next();
    do {
        const std::string_view name = m_lexer.expectWord();
        RegisterFamily family{*type};
        if (m_lexer.accept("<")) {
            family.count = m_lexer.expectCount();
            m_lexer.expect(">");
        }
        m_scopes.back().registers[name] = family;
    } while (m_lexer.accept(","));
    m_lexer.expect(";");
}

/// The innermost scope's label of this name, which comes into being when it is first used or defined.
std::uint32_t BodyParser::labelNamed(std::string_view name)
{
    const auto [entry, isNew] = m_scopes.back().labels.try_emplace(name, m_function.labels.size());
    if (isNew) {
        m_function.labels.push_back({.name = std::string(name)});
        m_definitions.emplace_back();
    }
    return entry->second;
}

void BodyParser::parseLabel(std::string_view name)
{
    const std::uint32_t label = labelNamed(name);
    if (m_definitions[label]) {
        m_lexer.fail("the label " + quotedText(name) + " is defined twice");
    }
    m_definitions[label] = label;
    m_function.labels[label].instruction = nextInstruction();
    if (m_lexer.accept(".branchtargets")) {
        do {
            const Operand target = resolve(m_lexer.expectWord());
            if (target.kind != Operand::Kind::Label) {
                m_lexer.fail("a jump table holds something other than a label");
            }
            m_function.labels[label].targets.push_back(target.index);
        } while (m_lexer.accept(","));
        m_lexer.expect(";");
    } else if (m_lexer.at(".callprototype") || m_lexer.at(".calltargets")) {
        m_lexer.skipStatement();
    }
}

/// Labels that a scope used and did not define are left to the scope around it.
void BodyParser::closeScope()
{
    const BlockScope closed = std::move(m_scopes.back());
    m_scopes.pop_back();
    for (const auto &[name, label] : closed.labels) {
        if (!m_definitions[label] && !m_scopes.empty()) {
            const auto [outer, isFirstUse] = m_scopes.back().labels.try_emplace(name, label);
            if (!isFirstUse) {
                m_definitions[label] = outer->second;
            }
        }
    }
    if (!m_scopes.empty()) {
        return;
    }
    for (auto &definition : m_definitions) {
        while (definition && m_definitions[*definition] != definition) {
            definition = m_definitions[*definition];
        }
    }
}

void BodyParser::bindLabels(Operand &operand, Instruction &user) const
{
    if (operand.kind == Operand::Kind::Label) {
        if (const auto definition = m_definitions[operand.index]) {
            operand.index = *definition;
        } else {
            user.problem = quotedText(m_function.labels[operand.index].name) + " is not declared";
        }
    }
    for (Operand &item : operand.items) {
        bindLabels(item, user);
    }
}

void BodyParser::parseInstruction(Instruction instruction)
{
    while (m_lexer.at(PtxToken::Kind::Directive)) {
        instruction.spelling += m_lexer.next().text;
    }
    try {
        instruction.operands = parseList(";", 0).items;
    } catch (const SyntaxError &error) {
        instruction.problem = error.what;
        m_lexer.skipStatement();
    }
    m_function.instructions.push_back(std::move(instruction));
}

Operand BodyParser::parseOperand(int depth)
{
    if (depth == deepestOperand) {
        m_lexer.fail("an operand is nested too deeply");
    }
    if (m_lexer.accept("[")) {
        Operand list = parseList("]", depth + 1);
        Operand address = list.items.size() == 1 ? std::move(list.items[0]) : std::move(list);
        address.bracketed = true;
        return address;
    }
    Operand first = m_lexer.accept("{")   ? parseList("}", depth + 1)
                    : m_lexer.accept("(") ? parseList(")", depth + 1)
                                          : parseTerm();
    if (m_lexer.accept("|")) {
        return {.kind = Operand::Kind::Pair, .items = {std::move(first), parseTerm()}};
    }
    return first;
}

Operand BodyParser::parseList(std::string_view closing, int depth)
{
    Operand list{.kind = Operand::Kind::List};
    if (!m_lexer.at(closing)) {
        do {
            list.items.push_back(parseOperand(depth));
        } while (m_lexer.accept(","));
    }
    m_lexer.expect(closing);
    return list;
}

Operand BodyParser::parseTerm()
{
    const bool negated = m_lexer.accept("!");
    Operand term = m_lexer.at(PtxToken::Kind::Word) ? resolve(m_lexer.next().text) : m_lexer.expectNumber();
    term.negated = negated;
    const bool isReal = term.kind == Operand::Kind::Float32 || term.kind == Operand::Kind::Float64;
    while (!isReal && (m_lexer.accept("+") || m_lexer.at("-"))) {
        const auto addend = static_cast<std::uint64_t>(m_lexer.expectInteger());
        term.value = static_cast<std::int64_t>(static_cast<std::uint64_t>(term.value) + addend);
    }
    return term;
}

/// A register comes into being when it is first named, so `%r<1000000>` costs nothing.
std::optional<Operand> BodyParser::findIn(BlockScope &scope, std::string_view name)
{
    if (const auto known = scope.symbols.find(name); known != scope.symbols.end()) {
        return known->second;
    }
    auto family = scope.registers.find(name);
    if (family == scope.registers.end() || family->second.count) {
        const std::size_t digits = name.find_last_not_of("0123456789") + 1;
        const auto number = parseNumber<std::uint32_t>(name.substr(digits));
        family = scope.registers.find(name.substr(0, digits));
        if (!number || family == scope.registers.end() || *number >= family->second.count) {
            return std::nullopt;
        }
    }
    const auto index = static_cast<std::uint32_t>(m_function.registers.size());
    m_function.registers.push_back({std::string(name), family->second.type});
    return scope.symbols[name] = {.kind = Operand::Kind::Register, .index = index};
}

Operand BodyParser::resolve(std::string_view name)
{
    for (BlockScope &scope : m_scopes | std::views::reverse) {
        if (const auto found = findIn(scope, name)) {
            return *found;
        }
    }
    if (const auto known = m_module.symbols.find(name); known != m_module.symbols.end()) {
        return known->second;
    }
    if (name == "_") {
        return {};
    }
    if (name == "WARP_SZ") {
        return {.kind = Operand::Kind::Integer, .value = 32};
    }
    if (name.starts_with('%')) {
        const auto index = static_cast<std::uint32_t>(m_module.program.specials.size());
        m_module.program.specials.emplace_back(name);
        return m_module.symbols[name] = {.kind = Operand::Kind::Special, .index = index};
    }
    return {.kind = Operand::Kind::Label, .index = labelNamed(name)};
}

} // namespace

void parseBody(PtxLexer &lexer, ModuleScope &module, std::uint32_t function, SymbolTable parameters)
{
    BodyParser(lexer, module, function).parse(std::move(parameters));
}

} // namespace warpglass::ptx
