#include "core/compile/source/Launches.h"

#include "core/base/Containers.h"
#include "core/compile/source/Headers.h"
#include "core/compile/source/PyTorch.h"

#include <fmt/format.h>

namespace warpglass::compile {
namespace {

constexpr int maxCallDepth = 6;
constexpr std::size_t maxLaunches = 1000;

/// How many tokens may be read again because a function is called more than once.
constexpr std::size_t maxRereadTokens = 1'000'000;

bool isTriple(Tokens tokens, std::size_t at, std::string_view angle)
{
    return tokenAt(tokens, at).is(angle) && tokenAt(tokens, at + 1).is(angle)
           && tokenAt(tokens, at + 2).is(angle);
}

bool takesType(Tokens templateParameter)
{
    return tokenAt(templateParameter, 0).isOneOf({"typename", "class"});
}

/// `T` in `typename T = float`.
std::string_view nameOfTemplateParameter(Tokens parameter)
{
    return tokenAt(parameter, std::ranges::find(parameter, "=", &Token::text) - parameter.begin() - 1).text;
}

/// `name<templateArguments><<<configuration>>>(arguments)`, where the middle two may be missing.
struct CallSyntax
{
    std::vector<Tokens> templateArguments;
    std::vector<Tokens> configuration;
    std::vector<Tokens> arguments;
};

std::optional<CallSyntax> callAt(Tokens code, std::size_t name)
{
    CallSyntax call;
    std::size_t at = name + 1;
    if (tokenAt(code, at).is("<") && !isTriple(code, at, "<")) {
        call.templateArguments = splitAtCommas(insideOf(code, at), true);
        at = afterTemplateId(code, name);
    }
    if (isTriple(code, at, "<")) {
        const std::size_t start = at + 3;
        while (at < code.size() && !(isTriple(code, at, ">") && tokenAt(code, at + 3).is("("))) {
            ++at;
        }
        call.configuration = splitAtCommas(code.subspan(start, std::max(at, start) - start));
        at += 3;
    }
    if (!tokenAt(code, at).is("(")) {
        return std::nullopt;
    }
    call.arguments = splitAtCommas(insideOf(code, at), true);
    return call;
}

class LaunchFinder
{
public:
    LaunchFinder(const TranslationUnit &unit, const Outline &outline)
        : m_unit(unit)
        , m_types(outline.namespaces.begin(), outline.namespaces.end())
    {
        for (const Declaration &declaration : outline.declarations) {
            index(declaration);
            followGlobal(declaration);
        }
        // A global variable is as good as a constant if no function changes it.
        for (const Declaration *function : m_inOrder) {
            m_globals.forgetChanged(function->body);
        }
    }

    std::vector<WrittenLaunch> walk()
    {
        if (const auto main = m_functions.find("main"); main != m_functions.end()) {
            walkFunction(*main->second, {}, HostScope(&m_globals), 0);
        }
        for (const Declaration *function : m_inOrder) {
            if (!m_visited.contains(function)) {
                walkFunction(*function, {}, HostScope(&m_globals), 0);
            }
        }
        return std::move(m_launches);
    }

private:
    void index(const Declaration &declaration)
    {
        const std::string_view name = declaration.names.empty() ? "" : declaration.names.front();
        if (declaration.kind == DeclarationKind::Function) {
            m_globals.declareFunction(name, declaration.parameters);
        }
        if (declaration.isKernel && declaration.kind == DeclarationKind::Function) {
            m_kernels.emplace(name, &declaration);
        } else if (declaration.kind == DeclarationKind::Function && declaration.hasBody
                   && !declaration.isDevice) {
            // Which of several overloads is called is not known here.
            m_functions[name] = m_functions.contains(name) && name != "main" ? nullptr : &declaration;
            m_inOrder.push_back(&declaration);
        } else if (declaration.kind == DeclarationKind::Type) {
            m_types.insert(declaration.names.begin(), declaration.names.end());
            for (const Declaration &member : declaration.members) {
                index(member);
            }
        }
    }

    void followGlobal(const Declaration &declaration)
    {
        using enum DeclarationKind;
        const bool isValue =
            declaration.kind == Constant || declaration.kind == Variable || declaration.says("dim3");
        if ((isValue || declaration.isAlias()) && !declaration.isDevice
            && declaration.tokens.back().is(";")) {
            m_globals.follow(declaration.tokens.first(declaration.tokens.size() - 1));
        }
    }

    /// What the call's template arguments, or else the types of its arguments, make of each template
    /// parameter.
    std::vector<HostVariable> templateValues(const Declaration &callee, const CallSyntax &call,
                                             const HostScope &scope) const
    {
        std::vector<HostVariable> values;
        for (const Tokens parameter : splitAtCommas(callee.templateParameters, true)) {
            HostVariable value{.isType = takesType(parameter)};
            if (values.size() >= call.templateArguments.size()) {
                value.type = value.isType ? deduced(nameOfTemplateParameter(parameter), callee, call, scope)
                                          : std::vector<Token>();
            } else if (const auto number = scope.termOf(call.templateArguments[values.size()])->number;
                       number && !parameter.empty()) {
                value.term = opaqueTerm(converted(*number, parameter.first(1)));
            } else {
                value.type = scope.resolvedType(call.templateArguments[values.size()]); // Or an enumerator.
            }
            values.push_back(std::move(value));
        }
        return values;
    }

    /// Deduces T from a parameter such as `const T *in` whose argument is a variable of a known type.
    static std::vector<Token> deduced(std::string_view name, const Declaration &callee,
                                      const CallSyntax &call, const HostScope &scope)
    {
        const std::vector<Tokens> parameters = splitAtCommas(callee.parameters, true);
        for (std::size_t index = 0; index < std::min(parameters.size(), call.arguments.size()); ++index) {
            const Tokens parameter = parameters[index];
            if (const Tokens element = tensorElementIn(call.arguments[index]);
                !element.empty() && mentions(parameter, name)) {
                return scope.resolvedType(element);
            }
            const HostVariable argument = scope.valueOf(call.arguments[index]);
            if (tokenAt(parameter, tokenAt(parameter, 0).is("const") ? 1 : 0).is(name)
                && !argument.type.empty()
                && argument.pointers == std::ranges::count(parameter, "*", &Token::text)) {
                return argument.type;
            }
        }
        return {};
    }

    /// Empty if the value is unknown, or names something that device code will not know.
    std::string textOf(const HostVariable &value) const
    {
        const std::optional<Number> &number = value.term->number;
        if (number && number->kind == Number::Kind::Boolean) {
            return number->value != 0 ? "true" : "false";
        }
        if (number) {
            return number->value.integerText();
        }
        const bool isOfPyTorch = isPyTorchNamespace(tokenAt(value.type, 0).text);
        const bool isKnown = std::ranges::all_of(value.type, [&](const Token &word) {
            return !word.isWord() || isBuiltInType(word) || m_types.contains(word.text)
                   || (isOfPyTorch && isInDeviceTorch(word.text));
        });
        return isKnown ? spelling(value.type) : "";
    }

    std::optional<std::string> templateArgumentsOf(const Declaration &kernel, const CallSyntax &call,
                                                   const HostScope &scope) const
    {
        const std::vector<Tokens> parameters = splitAtCommas(kernel.templateParameters, true);
        std::vector<std::string> texts;
        for (const HostVariable &value : templateValues(kernel, call, scope)) {
            const bool hasDefault = mentions(parameters[texts.size()], "=");
            const std::string text = textOf(value);
            if (text.empty() && hasDefault && texts.size() >= call.templateArguments.size()) {
                break;
            }
            if (text.empty()) {
                return std::nullopt;
            }
            texts.push_back(text);
        }
        return fmt::format("{}", fmt::join(texts, ", "));
    }

    /// Of the kernels with this name, the one with the namespace that was written and the right parameters.
    const Declaration &kernelCalled(Tokens code, std::size_t name, const CallSyntax &call) const
    {
        const std::string scope =
            tokenAt(code, name - 1).is("::") ? fmt::format("{}::", tokenAt(code, name - 2).text) : "";
        const auto [first, last] = m_kernels.equal_range(code[name].text);
        const auto fit = [&](const auto &entry) {
            const Declaration &kernel = *entry.second;
            return std::tuple(scope.empty() ? kernel.scope.empty() : kernel.scope.ends_with(scope),
                              splitAtCommas(kernel.parameters, true).size() == call.arguments.size());
        };
        return *std::ranges::max_element(first, last, {}, fit)->second;
    }

    void noteLaunch(Tokens code, std::size_t name, const CallSyntax &call, const HostScope &scope)
    {
        const Declaration &kernel = kernelCalled(code, name, call);
        WrittenLaunch launch{.site = {.kernel = kernel.scope + std::string(code[name].text),
                                      .line = m_unit.sourceLineOf(code[name])},
                             .isTemplate = !kernel.templateParameters.empty(),
                             .grid = scope.componentsOf(call.configuration[0]),
                             .block = scope.componentsOf(call.configuration[1]),
                             .shared = call.configuration.size() > 2 ? scope.termOf(call.configuration[2])
                                                                     : opaqueTerm(Number{})};
        launch.site.grid = constantExtent(launch.grid);
        launch.site.block = constantExtent(launch.block);
        const std::optional<Number> &shared = launch.shared->number;
        if (shared && shared->value >= 0 && shared->value < 0x1p32) {
            launch.site.sharedBytes = static_cast<std::uint32_t>(shared->value.toDouble());
        }
        if (launch.isTemplate) {
            launch.templateArguments = templateArgumentsOf(kernel, call, scope);
        }
        launch.arguments =
            mapped(call.arguments, [&scope](Tokens argument) { return scope.termOf(argument); });
        m_launches.push_back(std::move(launch));
    }

    /// `cudaLaunchCooperativeKernel(scan<int>, ..)` names an instance too, though it tells nothing more.
    void noteMention(Tokens code, std::size_t name, const HostScope &scope)
    {
        const CallSyntax call{.templateArguments = splitAtCommas(insideOf(code, name + 1), true)};
        const Declaration &kernel = kernelCalled(code, name, call);
        if (!kernel.templateParameters.empty()) {
            m_launches.push_back({.site = {.kernel = kernel.scope + std::string(code[name].text)},
                                  .isTemplate = true,
                                  .isOnlyNamed = true,
                                  .templateArguments = templateArgumentsOf(kernel, call, scope)});
        }
    }

    void followCalls(Tokens statement, const HostScope &scope, int depth)
    {
        for (std::size_t at = 0; at < statement.size() && m_launches.size() < maxLaunches; ++at) {
            const bool isKernel = statement[at].isWord() && m_kernels.contains(statement[at].text);
            const auto function = m_functions.find(statement[at].text);
            if ((!isKernel && function == m_functions.end()) || m_rereadTokens > maxRereadTokens) {
                continue;
            }
            m_rereadTokens += statement.size() - at;
            const std::optional<CallSyntax> call = callAt(statement, at);
            if (call && isKernel && call->configuration.size() >= 2) {
                noteLaunch(statement, at, *call, scope);
            } else if (isKernel && tokenAt(statement, at + 1).is("<")) {
                noteMention(statement, at, scope);
            } else if (call && function != m_functions.end() && function->second != nullptr
                       && depth < maxCallDepth) {
                walkFunction(*function->second, *call, scope, depth + 1);
            }
        }
    }

    void walkFunction(const Declaration &function, const CallSyntax &call, const HostScope &caller, int depth)
    {
        m_rereadTokens += m_visited.insert(&function).second ? 0 : function.body.size();
        HostScope scope(&m_globals);
        const std::vector<Tokens> templateParameters = splitAtCommas(function.templateParameters, true);
        std::vector<HostVariable> values = templateValues(function, call, caller);
        for (std::size_t index = 0; index < values.size(); ++index) {
            HostVariable &value = values[index];
            value.isType = !value.term->number;
            scope.define(nameOfTemplateParameter(templateParameters[index]), std::move(value));
        }
        std::size_t index = 0;
        for (const Tokens parameter : splitAtCommas(function.parameters, true)) {
            scope.defineParameter(parameter, index < call.arguments.size()
                                                 ? caller.valueOf(call.arguments[index])
                                                 : HostVariable());
            ++index;
        }
        walkBody(function.body, scope, depth);
    }

    void walkBody(Tokens body, HostScope &scope, int depth)
    {
        std::size_t start = 0;
        for (std::size_t at = 0; at < body.size(); ++at) {
            const Tokens statement = body.subspan(start, at - start);
            const bool opensBlock =
                body[at].is("{")
                && (statement.empty() || statement.back().isOneOf({")", "]", ":", "else", "do", "try"}));
            if (const auto dispatch = depth < maxCallDepth ? dispatchAt(body, at) : std::nullopt) {
                walkDispatch(*dispatch, scope, depth + 1);
                at = closerOf(body, at + 1);
                start = at + 1;
            } else if (!opensBlock && body[at].isOneOf({"(", "[", "{"})) {
                at = closerOf(body, at);
            } else if (opensBlock || body[at].isOneOf({";", "}"})) {
                walkStatement(statement, body[at], scope, depth);
                start = at + 1;
            }
        }
    }

    void walkDispatch(const TypeDispatch &dispatch, HostScope &scope, int depth)
    {
        if (dispatch.types.empty()) {
            walkBody(dispatch.body, scope, depth);
        }
        for (const std::vector<Token> &type : dispatch.types) {
            m_rereadTokens += dispatch.body.size();
            if (m_rereadTokens > maxRereadTokens) {
                return;
            }
            scope.enterBlock();
            scope.define(dispatch.alias, {.type = type, .isType = true});
            walkBody(dispatch.body, scope, depth);
            scope.leaveBlock();
        }
    }

    void walkStatement(Tokens statement, const Token &end, HostScope &scope, int depth)
    {
        const bool isLoop = tokenAt(statement, 0).is("for") && tokenAt(statement, 1).is("(");
        if (end.is("{") || isLoop) {
            scope.enterBlock();
        }
        if (isLoop) {
            // The counter hides any outer variable of its name, and is then forgotten for being changed.
            const Tokens header = insideOf(statement, 1);
            scope.follow({header.begin(), std::ranges::find(header, ";", &Token::text)});
            scope.forgetChanged(header);
        }
        followCalls(statement, scope, depth);
        scope.follow(statement);
        if (end.is("}") || (isLoop && !end.is("{"))) {
            scope.leaveBlock();
        }
    }

    const TranslationUnit &m_unit;
    HostScope m_globals;
    Names m_types;
    std::multimap<std::string_view, const Declaration *> m_kernels;
    std::map<std::string_view, const Declaration *> m_functions;
    std::vector<const Declaration *> m_inOrder;
    std::set<const Declaration *> m_visited;
    std::vector<WrittenLaunch> m_launches;
    std::size_t m_rereadTokens = 0;
};

} // namespace

std::string WrittenLaunch::kernelName() const
{
    return templateArguments ? fmt::format("{}<{}>", site.kernel, *templateArguments) : site.kernel;
}

std::vector<WrittenLaunch> findLaunches(const TranslationUnit &unit, const Outline &outline)
{
    return LaunchFinder(unit, outline).walk();
}

} // namespace warpglass::compile
