#include "core/ptx/Parser.h"

#include "core/base/Wording.h"
#include "core/ptx/BodyParser.h"

#include <fmt/format.h>

namespace warpglass::ptx {
namespace {

/// What the modules of a program have in common.
struct LinkScope
{
    SymbolTable exported;
    std::unordered_map<std::string_view, std::uint32_t> reservedFunctions;
};

enum class Linkage { Internal, External, Visible, Weak };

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
        } else if (word == ".reqnctapercluster") {
            function.requiredCluster = parseExtent(lexer);
        } else if (word == ".pragma") {
            lexer.skipStatement();
        } else if (lexer.at(PtxToken::Kind::Number)) {
            parseExtent(lexer);
        }
    }
}

void skipBody(PtxLexer &lexer)
{
    int depth = 0;
    do {
        depth += static_cast<int>(lexer.at("{")) - static_cast<int>(lexer.at("}"));
        lexer.next();
    } while (depth > 0 && !lexer.at(PtxToken::Kind::End));
}

/// The function that a name stands for, which is a new one unless it has been declared.
Operand declareFunction(std::string_view name, Linkage linkage, ModuleScope &module, LinkScope &link)
{
    if (const auto known = module.symbols.find(name); known != module.symbols.end()) {
        return known->second;
    }
    if (linkage != Linkage::Internal && link.exported.contains(name)) {
        return module.symbols[name] = link.exported[name];
    }
    Operand function{.kind = Operand::Kind::Function,
                     .index = static_cast<std::uint32_t>(module.program.functions.size())};
    if (const auto reserved = link.reservedFunctions.extract(name)) {
        function.index = reserved.mapped();
    } else {
        module.program.functions.emplace_back();
    }
    if (linkage != Linkage::Internal) {
        link.exported[name] = function;
    }
    return module.symbols[name] = function;
}

void parseFunction(PtxLexer &lexer, Linkage linkage, ModuleScope &module, LinkScope &link)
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

    const Operand symbol = declareFunction(name, linkage, module, link);
    const bool isFunction = symbol.kind == Operand::Kind::Function;
    const bool isRepeated = isFunction && function.defined && program.functions[symbol.index].defined;
    if (!isFunction || (isRepeated && linkage != Linkage::Weak)) {
        lexer.fail(quotedText(name) + " is defined twice");
    }
    if (isRepeated) {
        skipBody(lexer);
    } else if (!program.functions[symbol.index].defined) {
        program.functions[symbol.index] = std::move(function);
        if (program.functions[symbol.index].defined) {
            parseBody(lexer, module, symbol.index, std::move(parameters));
        }
    }
}

/// Joins the variables from `first` on with those of the same names that other modules export.
void exportVariables(std::size_t first, ModuleScope &module, LinkScope &link)
{
    std::vector<Variable> &variables = module.program.variables;
    for (Variable &variable : std::span(variables).subspan(first)) {
        auto &[name, symbol] = *module.symbols.find(variable.name);
        const auto [earlier, isNew] = link.exported.try_emplace(name, symbol);
        if (isNew || earlier->second.kind != Operand::Kind::Variable) {
            continue;
        }
        symbol = earlier->second;
        if (variables[symbol.index].external) {
            variables[symbol.index] = variable;
        }
        variable.external = true;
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

Linkage parseLinkage(PtxLexer &lexer)
{
    const Linkage first = lexer.accept(".extern") ? Linkage::External : Linkage::Internal;
    const bool isWeak = lexer.accept(".weak") || lexer.accept(".common");
    if ((isWeak || lexer.accept(".visible")) && first == Linkage::Internal) {
        return isWeak ? Linkage::Weak : Linkage::Visible;
    }
    return first;
}

void parseDefinition(PtxLexer &lexer, ModuleScope &module, LinkScope &link)
{
    const Linkage linkage = parseLinkage(lexer);
    if (lexer.at(".entry") || lexer.at(".func")) {
        parseFunction(lexer, linkage, module, link);
    } else if (spaceAt(lexer)) {
        const std::size_t first = module.program.variables.size();
        parseVariables(lexer, module.program, module.symbols, module.symbols, linkage == Linkage::External);
        if (linkage != Linkage::Internal) {
            exportVariables(first, module, link);
        }
    } else {
        lexer.failExpecting("a function or a variable");
    }
}

void parseTopLevel(PtxLexer &lexer, ModuleScope &module, LinkScope &link)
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
        parseDefinition(lexer, module, link);
    }
}

/// Adds one module to those in `program`.
Result<Program> parseInto(Program program, LinkScope &link, std::string_view text,
                          std::string_view sourceName, std::span<const std::string> headerNames)
{
    if (text.size() > largestText) {
        return fail(ErrorCode::BadFile, fmt::format("The PTX is larger than {}.", bytesText(largestText)));
    }
    try {
        PtxLexer lexer(text);
        ModuleScope module{std::move(program)};
        lexer.expect(".version");
        lexer.expectNumber();
        while (!lexer.at(PtxToken::Kind::End)) {
            parseTopLevel(lexer, module, link);
        }
        module.lines.assignTo(module.program, sourceName, headerNames);
        return std::move(module.program);
    } catch (const SyntaxError &error) {
        return fail(ErrorCode::BadFile,
                    fmt::format("Line {} of the PTX cannot be read: {}.", error.line, error.what));
    }
}

} // namespace

Result<Program> parse(std::string_view text, std::string_view sourceName,
                      std::span<const std::string> headerNames)
{
    LinkScope scope;
    return parseInto({}, scope, text, sourceName, headerNames);
}

Result<Program> link(std::span<const ModuleImage *const> images, std::span<const std::string> functionOrder)
{
    LinkScope scope;
    Result<Program> program;
    for (const std::string &name : functionOrder) {
        scope.reservedFunctions.emplace(name, program->functions.size());
        program->functions.emplace_back();
    }
    for (const ModuleImage *image : images) {
        program = parseInto(std::move(*program), scope, image->ptx, image->sourceName, image->headerNames);
        WARPGLASS_TRY(program);
    }
    return program;
}

} // namespace warpglass::ptx
