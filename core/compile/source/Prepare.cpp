#include "core/compile/source/Prepare.h"

#include "core/base/Containers.h"
#include "core/compile/source/Rewrite.h"

#include <fmt/format.h>

#include <map>

namespace warpglass::compile {
namespace {

/// Some programs launch a template with hundreds of arguments, and each costs a compile.
constexpr int maxInstancesOfTemplate = 4;

void listKernels(const Outline &outline, PreparedSource &prepared)
{
    Names names;
    for (const Declaration &kernel : outline.declarations) {
        if (kernel.definesKernel()) {
            names.insert(kernel.names.front());
        }
    }
    prepared.kernels = {names.begin(), names.end()};
}

void listTemplates(const TranslationUnit &unit, const Outline &outline, PreparedSource &prepared)
{
    std::map<std::string, std::size_t> places;
    for (const Declaration &kernel : outline.declarations) {
        if (kernel.definesKernel() && !kernel.templateParameters.empty()) {
            const std::string name = kernel.scope + std::string(kernel.names.front());
            if (places.emplace(name, prepared.templates.size()).second) {
                prepared.templates.push_back(
                    {name, unit.sourceLineOf(kernel.head.back()), spelling(kernel.templateParameters)});
            }
        }
    }
    std::map<std::string, int> instances;
    for (const WrittenLaunch &launch : prepared.launches) {
        const auto place = places.find(launch.site.kernel);
        if (!launch.templateArguments || place == places.end()
            || std::ranges::count(prepared.launchedInstances, launch.kernelName()) > 0) {
            continue;
        }
        const int count = ++instances[launch.site.kernel];
        if (count == 1) {
            prepared.templates[place->second].arguments = *launch.templateArguments;
        }
        if (count <= maxInstancesOfTemplate) {
            prepared.launchedInstances.push_back(launch.kernelName());
        }
    }
}

void sortIncludes(const TranslationUnit &unit, const DeviceSelection &selection, PreparedSource &prepared)
{
    Names standIns = selection.standIns;
    for (const Include &include : unit.includes) {
        if (include.kind == HeaderKind::Missing) {
            addOnce(prepared.missingHeaders, include.name);
            prepared.diagnostics.push_back(
                unit.diagnosticAt(include.where, Severity::Note,
                                  fmt::format("cannot find {}, so it is left out", include.name)));
        } else if (include.kind == HeaderKind::Toolkit
                   && isToolkitHeaderNeeded(include.name, selection.used)) {
            prepared.toolkitIncludes.push_back(
                unit.diagnosticAt(include.where, Severity::Error, include.name));
            if (isHeavyHeader(include.name)) {
                addOnce(prepared.heavyHeaders, include.name);
            }
        } else if (include.kind != HeaderKind::Users) {
            standIns.insert(standInFor(include.name, selection.used));
        }
    }
    standIns.erase("");
    for (const std::string_view standIn : standIns) {
        prepared.standIns.emplace_back(standIn);
        if (isHeavyHeader(standIn)) {
            prepared.heavyHeaders.emplace_back(standIn);
        }
    }
    if (unit.configuresToolkit) {
        prepared.heavyHeaders.clear();
    }
}

void noteHostCode(const TranslationUnit &unit, const Outline &outline, const DeviceSelection &selection,
                  PreparedSource &prepared)
{
    const Declaration *shown = nullptr;
    for (const Declaration &function : outline.declarations) {
        const bool isHostFunction = function.kind == DeclarationKind::Function && function.hasBody
                                    && function.tokens.front().file == FileId::Main
                                    && selection.actions[unit.indexOf(function.tokens)] == TokenAction::Host;
        if (isHostFunction && (shown == nullptr || function.says("main"))) {
            shown = &function;
        }
    }
    prepared.definesMain = shown != nullptr && shown->says("main");
    if (shown != nullptr) {
        prepared.diagnostics.push_back(unit.diagnosticAt(
            shown->tokens.front(), Severity::Note, "host code is not compiled or run: only the kernels are"));
    }
}

void noteShrunkenTypes(const TranslationUnit &unit, const DeviceSelection &selection,
                       PreparedSource &prepared)
{
    for (const Declaration *member : selection.missingMembers) {
        prepared.diagnostics.push_back(unit.diagnosticAt(
            member->tokens.front(), Severity::Warning,
            "this member is of a host type and is left out, so its struct is smaller here than under nvcc"));
    }
}

DeviceSelection withEmptyKernels(const TranslationUnit &unit, const Outline &outline,
                                 DeviceSelection selection)
{
    for (const Declaration &kernel : outline.declarations) {
        if (kernel.isKernel && kernel.hasBody) {
            std::fill_n(selection.actions.begin() + unit.indexOf(kernel.body), kernel.body.size(),
                        TokenAction::Unused);
        }
    }
    return selection;
}

PreparedSource prepareUnit(const TranslationUnit &unit, const std::vector<std::string> &kernelNames,
                           const Names &omittedKernels)
{
    const Outline outline = outlineOf(unit);
    PreparedSource prepared{.launches = findLaunches(unit, outline)};
    listKernels(outline, prepared);
    listTemplates(unit, outline, prepared);
    prepared.restrictParameters = findRestrictParameters(outline);

    const std::string wanted =
        fmt::format("{} {}", fmt::join(kernelNames, " "), fmt::join(prepared.launchedInstances, " "));
    const DeviceSelection selection = selectDeviceCode(unit, outline, lex(wanted), omittedKernels);
    prepared.files = rewriteFiles(unit, outline, selection);
    prepared.filesWithEmptyKernels = rewriteFiles(unit, outline, withEmptyKernels(unit, outline, selection));
    prepared.hostCode = hostRanges(unit, selection);
    prepared.hostFunctions = {selection.hostFunctions.begin(), selection.hostFunctions.end()};
    prepared.hostVariables = {selection.hostVariables.begin(), selection.hostVariables.end()};
    if (selection.isProgram) {
        prepared.programGlobals = {selection.declared.begin(), selection.declared.end()};
    }
    sortIncludes(unit, selection, prepared);
    noteHostCode(unit, outline, selection, prepared);
    noteShrunkenTypes(unit, selection, prepared);
    return prepared;
}

} // namespace

bool PreparedSource::mayUseToolkit() const
{
    const auto namesRuntime = [](const SourceFile &file) {
        return std::ranges::any_of(lex(file.text), [](const Token &token) {
            return token.isWord() && (token.text.starts_with("cuda") || token.text.starts_with("CUDA"));
        });
    };
    return !toolkitIncludes.empty() || !heavyHeaders.empty() || std::ranges::any_of(files, namesRuntime);
}

PreparedSource prepare(const SourceFile &source, const PreprocessorEnvironment &environment,
                       const std::vector<std::string> &kernelNames, const Names &omittedKernels)
{
    TranslationUnit unit;
    try {
        preprocess(source, environment, unit);
        return prepareUnit(unit, kernelNames, omittedKernels);
    } catch (const LimitExceeded &refusal) {
        return {.diagnostics = {unit.diagnosticAt(refusal.where, Severity::Error, refusal.message)}};
    }
}

} // namespace warpglass::compile
