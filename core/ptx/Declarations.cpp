#include "core/ptx/Declarations.h"

#include "core/base/Wording.h"

#include <bit>
#include <cstring>

namespace warpglass::ptx {
namespace {

constexpr std::uint64_t largestVariable = 1ULL << 38;

/// What the variables of one declaration have in common.
struct DeclarationPrefix
{
    StateSpace space = StateSpace::Global;
    DataType type = DataType::B8;
    unsigned vectorLength = 1;
    std::uint32_t alignment = 0;
    bool opaque = false;
};

void skipParenthesised(PtxLexer &lexer)
{
    lexer.expect("(");
    while (!lexer.at(PtxToken::Kind::End) && !lexer.accept(")")) {
        lexer.next();
    }
}

DeclarationPrefix parsePrefix(PtxLexer &lexer)
{
    const auto space = spaceAt(lexer);
    if (!space) {
        lexer.failExpecting("a state space");
    }
    lexer.next();
    DeclarationPrefix prefix{.space = *space};
    bool describesPointee = false;
    while (lexer.at(PtxToken::Kind::Directive)) {
        const std::string_view word = lexer.next().text.substr(1);
        if (const auto type = typeNamed(word); type && type != DataType::Pred) {
            prefix.type = *type;
        } else if (word == "align") {
            const std::uint32_t alignment = lexer.expectCount();
            if (!std::has_single_bit(alignment)) {
                lexer.fail("an alignment is not a power of two");
            }
            prefix.alignment = describesPointee ? prefix.alignment : alignment;
        } else if (word == "v2" || word == "v4") {
            prefix.vectorLength = word[1] - '0';
        } else if (word == "ptr" || spaceNamed(word)) {
            describesPointee = true;
        } else if (word == "attribute") {
            skipParenthesised(lexer);
        } else if (word == "texref" || word == "surfref" || word == "samplerref") {
            prefix.opaque = true;
        } else {
            lexer.fail(quotedText(word) + " is not a type of variable");
        }
    }
    return prefix;
}

Variable parseDeclarator(PtxLexer &lexer, const DeclarationPrefix &prefix, std::string_view name)
{
    const unsigned elementBytes = sizeOf(prefix.type) * prefix.vectorLength;
    Variable variable{.name = std::string(name),
                      .space = prefix.space,
                      .bytes = elementBytes,
                      .alignment = prefix.alignment != 0 ? prefix.alignment : elementBytes,
                      .opaque = prefix.opaque};
    while (lexer.accept("[")) {
        const auto extent = static_cast<std::uint64_t>(lexer.at("]") ? 0 : lexer.expectInteger());
        if (variable.bytes != 0 && extent > largestVariable / variable.bytes) {
            lexer.fail(quotedText(name) + " is larger than " + bytesText(largestVariable));
        }
        variable.bytes *= extent;
        lexer.expect("]");
    }
    return variable;
}

class InitialValueParser
{
public:
    InitialValueParser(PtxLexer &lexer, const SymbolTable &scope, const SymbolTable &module, DataType type)
        : m_lexer(lexer)
        , m_scope(scope)
        , m_module(module)
        , m_type(type)
    {}

    void parseInto(Variable &variable)
    {
        const bool braced = m_lexer.accept("{");
        do {
            parseElement(variable);
        } while (braced && m_lexer.accept(","));
        if (braced) {
            m_lexer.expect("}");
        }
        if (variable.bytes == 0) {
            variable.bytes = variable.initial.size();
        } else if (variable.initial.size() > variable.bytes) {
            m_lexer.fail(quotedText(variable.name) + " has more initial values than elements");
        }
    }

private:
    void parseElement(Variable &variable)
    {
        const std::size_t offset = variable.initial.size();
        const unsigned bytes = std::min(sizeOf(m_type), 8U);
        variable.initial.resize(offset + sizeOf(m_type));
        if (m_lexer.at(PtxToken::Kind::Word)) {
            variable.relocations.push_back({offset, bytes, 0, parseAddress()});
            return;
        }
        const std::uint64_t bits = literalBits(m_lexer.expectNumber(), m_type);
        if (m_lexer.accept("(")) { // 0xFF00(address) is the address's second byte.
            const auto firstByte = static_cast<unsigned>(std::countr_zero(bits)) / 8 % 8;
            variable.relocations.push_back({offset, 1, firstByte, parseAddress()});
            m_lexer.expect(")");
        } else {
            std::memcpy(&variable.initial[offset], &bits, bytes);
        }
    }

    Operand parseAddress()
    {
        std::string_view name = m_lexer.expectWord();
        if (name == "generic" && m_lexer.accept("(")) {
            name = m_lexer.expectWord();
            m_lexer.expect(")");
        }
        const SymbolTable &symbols = m_scope.contains(name) ? m_scope : m_module;
        if (!symbols.contains(name)) {
            m_lexer.fail(quotedText(name) + " is not declared");
        }
        Operand address = symbols.at(name);
        if (m_lexer.accept("+") || m_lexer.at("-")) {
            address.value = m_lexer.expectInteger();
        }
        return address;
    }

    PtxLexer &m_lexer;
    const SymbolTable &m_scope;
    const SymbolTable &m_module;
    DataType m_type;
};

/// A definition takes the place of an `.extern` declaration of the same name.
std::uint32_t declare(Program &program, SymbolTable &scope, std::string_view name, Variable variable)
{
    const auto known = scope.find(name);
    if (known != scope.end() && known->second.kind == Operand::Kind::Variable
        && program.variables[known->second.index].external) {
        program.variables[known->second.index] = std::move(variable);
        return known->second.index;
    }
    const auto index = static_cast<std::uint32_t>(program.variables.size());
    program.variables.push_back(std::move(variable));
    scope[name] = {.kind = Operand::Kind::Variable, .index = index};
    return index;
}

} // namespace

std::optional<StateSpace> spaceAt(const PtxLexer &lexer)
{
    return lexer.at(PtxToken::Kind::Directive) ? spaceNamed(lexer.peek().text.substr(1)) : std::nullopt;
}

void parseVariables(PtxLexer &lexer, Program &program, SymbolTable &scope, const SymbolTable &module,
                    bool external)
{
    const DeclarationPrefix prefix = parsePrefix(lexer);
    do {
        const std::string_view name = lexer.expectWord();
        Variable &variable =
            program.variables[declare(program, scope, name, parseDeclarator(lexer, prefix, name))];
        variable.external = external;
        if (prefix.opaque) {
            lexer.skipStatement();
            return;
        }
        if (lexer.accept("=")) {
            InitialValueParser(lexer, scope, module, prefix.type).parseInto(variable);
        }
    } while (lexer.accept(","));
    lexer.expect(";");
}

std::vector<std::uint32_t> parseParameters(PtxLexer &lexer, Program &program, SymbolTable &scope)
{
    std::vector<std::uint32_t> parameters;
    if (!lexer.accept("(") || lexer.accept(")")) {
        return parameters;
    }
    do {
        if (spaceAt(lexer) != StateSpace::Param) {
            lexer.failExpecting("'.param'");
        }
        const DeclarationPrefix prefix = parsePrefix(lexer);
        const std::string_view name = lexer.expectWord();
        parameters.push_back(declare(program, scope, name, parseDeclarator(lexer, prefix, name)));
    } while (lexer.accept(","));
    lexer.expect(")");
    return parameters;
}

} // namespace warpglass::ptx
