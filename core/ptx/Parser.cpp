#include "core/ptx/Parser.h"

#include "core/base/Wording.h"
#include "core/ptx/BodyParser.h"

#include <fmt/format.h>

namespace warpglass::ptx {
namespace {

Dim3 parseExtent(PtxLexer &lexer)
{
    Dim3 extent{lexer.expectCount()};
    if (lexer.accept(",")) {
        extent.y = lexer.expectCount();
    }
    if (lexer.accept(",")) {
        extent.z = lexer.expectCount();
    }
    return extent;
}

void parseTuning(PtxLexer &lexer, Function &function)
{
    while (lexer.at(PtxToken::Kind::Directive)) {
        const std::string_view word = lexer.next().text;
        if (word == ".maxntid") {
            function.maximumBlock = parseExtent(lexer);
        } else if (word == ".reqntid") {
            function.requiredBlock = parseExtent(lexer);
        } else if (word == ".pragma") {
            lexer.skipStatement();
        } else if (lexer.at(PtxToken::Kind::Number)) {
            parseExtent(lexer);
        }
        function.usesClusters |= word == ".explicitcluster" || word == ".reqnctapercluster";
    }
}

void parseFunction(PtxLexer &lexer, ModuleScope &module)
{
    Program &program = module.program;
    SymbolTable parameters;
    Function function{.isKernel = lexer.next().text == ".entry"};
    function.results = parseParameters(lexer, program, parameters);
    const std::string_view name = lexer.expectWord();
    function.name = name;
    function.parameters = parseParameters(lexer, program, parameters);
    parseTuning(lexer, function);
    function.defined = !lexer.accept(";");

    const Operand fresh{.kind = Operand::Kind::Function,
                        .index = static_cast<std::uint32_t>(program.functions.size())};
    const auto [symbol, isNew] = module.symbols.try_emplace(name, fresh);
    const std::uint32_t index = symbol->second.index;
    if (isNew) {
        program.functions.emplace_back();
    } else if (symbol->second.kind != Operand::Kind::Function
               || (function.defined && program.functions[index].defined)) {
        lexer.fail(quotedText(name) + " is defined twice");
    }
    if (!program.functions[index].defined) {
        program.functions[index] = std::move(function);
        if (program.functions[index].defined) {
            parseBody(lexer, module, index, std::move(parameters));
        }
    }
}

void parseAlias(PtxLexer &lexer, ModuleScope &module)
{
    const std::string_view alias = lexer.expectWord();
    lexer.expect(",");
    const auto original = module.symbols.find(lexer.expectWord());
    if (original == module.symbols.end()) {
        lexer.fail("an alias names nothing");
    }
    module.symbols[alias] = Operand(original->second);
    lexer.expect(";");
}

void parseDefinition(PtxLexer &lexer, ModuleScope &module)
{
    const bool external = lexer.accept(".extern");
    if (lexer.at(".visible") || lexer.at(".weak") || lexer.at(".common")) {
        lexer.next();
    }
    if (lexer.at(".entry") || lexer.at(".func")) {
        parseFunction(lexer, module);
    } else if (spaceAt(lexer)) {
        parseVariables(lexer, module.program, module.symbols, module.symbols, external);
    } else {
        lexer.failExpecting("a function or a variable");
    }
}

void parseTopLevel(PtxLexer &lexer, ModuleScope &module)
{
    if (lexer.accept(".target")) {
        do {
            module.program.debug |= lexer.expectWord() == "debug";
        } while (lexer.accept(","));
    } else if (lexer.accept(".address_size")) {
        lexer.expect("64");
    } else if (lexer.accept(".file")) {
        module.lines.parseFile(lexer);
    } else if (lexer.accept(".section")) {
        lexer.skipSection();
    } else if (lexer.accept(".pragma")) {
        lexer.skipStatement();
    } else if (lexer.accept(".alias")) {
        parseAlias(lexer, module);
    } else {
        parseDefinition(lexer, module);
    }
}

} // namespace

Result<Program> parse(std::string_view text, std::string_view sourceName,
                      std::span<const std::string> headerNames)
{
    if (text.size() > largestText) {
        return fail(ErrorCode::BadFile, fmt::format("The PTX is larger than {}.", bytesText(largestText)));
    }
    try {
        PtxLexer lexer(text);
        ModuleScope module;
        lexer.expect(".version");
        lexer.expectNumber();
        while (!lexer.at(PtxToken::Kind::End)) {
            parseTopLevel(lexer, module);
        }
        module.lines.assignTo(module.program, sourceName, headerNames);
        return std::move(module.program);
    } catch (const SyntaxError &error) {
        return fail(ErrorCode::BadFile,
                    fmt::format("Line {} of the PTX cannot be read: {}.", error.line, error.what));
    }
}

} // namespace warpglass::ptx
