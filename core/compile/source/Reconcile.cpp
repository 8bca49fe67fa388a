#include "core/compile/source/Reconcile.h"

#include "core/base/Containers.h"
#include "core/compile/Text.h"
#include "core/compile/source/LaunchFormulas.h"
#include "core/compile/source/Rewrite.h"

#include <fmt/format.h>

namespace warpglass::compile {
namespace {

void addToFirstLine(std::string &message, std::string_view remark)
{
    message.insert(std::min(message.find('\n'), message.size()), fmt::format(" ({})", remark));
}

/// The name that a message says is not declared, or nothing.
std::string unknownNameIn(std::string_view message)
{
    const std::string_view member = between(message, "has no member \"", "\"");
    return std::string(member.empty() ? between(message, "identifier \"", "\" is undefined") : member);
}

bool mayComeFromMissingHeader(const Diagnostic &diagnostic)
{
    const auto says = [&](std::string_view words) { return contains(diagnostic.message, words); };
    return diagnostic.severity == Severity::Error
           && std::ranges::any_of(std::array{"is undefined", "has no member", "name followed by", "is not a ",
                                             "no storage class"},
                                  says);
}

void explainHostName(Diagnostic &error, const PreparedSource &prepared)
{
    const std::string name = unknownNameIn(error.message);
    if (prepared.hostFunctions.contains(name)) {
        error.message =
            fmt::format("\"{}\" is a host function, which device code cannot call: mark it __device__", name);
    } else if (prepared.hostVariables.contains(name)) {
        error.message = fmt::format("\"{}\" is a host variable, which device code cannot use: pass it as a "
                                    "parameter, or make it const, __constant__ or __device__",
                                    name);
    }
}

/// An error deep in the toolkit's headers goes on the #include that most likely led there.
void moveToInclude(Diagnostic &error, const PreparedSource &prepared)
{
    const std::vector<Diagnostic> &includes = prepared.toolkitIncludes;
    if (error.file.empty() || includes.empty()
        || std::ranges::count(prepared.files, error.file, &SourceFile::path) > 0) {
        return;
    }
    const auto likely = std::ranges::find_if(includes, [&](const Diagnostic &include) {
        return contains(error.file, '/' + include.message.substr(0, include.message.find_first_of("/.")));
    });
    Diagnostic moved = likely != includes.end() ? *likely : includes.front();
    moved.message = error.message;
    addToFirstLine(moved.message, fmt::format("in {}, line {}", error.file, error.line));
    error = std::move(moved);
}

std::string argumentText(const std::optional<Number> &number, const Type &type)
{
    std::array<std::byte, sizeof(double)> bytes{};
    const bool suits =
        number && type.kind == TypeKind::Scalar && number->value.store(type.scalar, bytes.data());
    return suits ? formatScalar(type.scalar, bytes.data()) : "";
}

const KernelInfo *kernelOf(const WrittenLaunch &launch, const Compilation &compilation)
{
    if (launch.isTemplate) {
        return launch.templateArguments ? compilation.findKernel(launch.kernelName()).value_or(nullptr)
                                        : nullptr;
    }
    const KernelInfo *match = nullptr;
    int matches = 0;
    for (const KernelInfo &kernel : compilation.kernels) {
        const bool isOverload = kernel.name.starts_with(launch.site.kernel + '(');
        const bool isPlainC = launch.site.kernel.ends_with("::" + kernel.symbol);
        if (kernel.name == launch.site.kernel || isPlainC
            || (isOverload && kernel.parameters.size() == launch.arguments.size())) {
            match = &kernel;
            ++matches;
        }
    }
    return matches == 1 ? match : nullptr;
}

void explainErrors(std::vector<Diagnostic> &diagnostics, const PreparedSource &prepared)
{
    // The host code may well refer to a global that the device code does not.
    std::erase_if(diagnostics, [&](const Diagnostic &diagnostic) {
        return diagnostic.severity == Severity::Warning
               && prepared.programGlobals.contains(between(diagnostic.message, "variable \"", "\" was "));
    });
    for (Diagnostic &diagnostic : diagnostics) {
        if (diagnostic.severity == Severity::Error) {
            explainHostName(diagnostic, prepared);
            moveToInclude(diagnostic, prepared);
        }
    }
    const auto suspect = std::ranges::find_if(diagnostics, mayComeFromMissingHeader);
    if (suspect != diagnostics.end() && !prepared.missingHeaders.empty()) {
        addToFirstLine(suspect->message, fmt::format("perhaps it is in {}, which cannot be found",
                                                     fmt::join(prepared.missingHeaders, " or ")));
    }
}

} // namespace

void addSourceFacts(const PreparedSource &prepared, Compilation &compilation)
{
    explainErrors(compilation.diagnostics, prepared);
    appendTo(compilation.diagnostics, prepared.diagnostics);
    compilation.definesMain = prepared.definesMain;
    compilation.hostCode = prepared.hostCode;
    compilation.deviceFiles = prepared.files;
    for (SourceFile &file : compilation.deviceFiles) {
        for (std::size_t at = 0; (at = file.text.find(shortConstexpr, at)) != std::string::npos;) {
            file.text.replace(at, shortConstexpr.size(), "const");
        }
    }
}

std::vector<LaunchSite> matchLaunches(const PreparedSource &prepared, const Compilation &compilation)
{
    std::vector<LaunchSite> sites;
    for (const WrittenLaunch &launch : prepared.launches) {
        const KernelInfo *kernel = kernelOf(launch, compilation);
        if (kernel == nullptr || launch.isOnlyNamed) {
            continue;
        }
        LaunchSite site = launch.site;
        site.kernel = kernel->name;
        for (const Parameter &parameter : kernel->parameters) {
            const std::size_t index = site.arguments.size();
            site.arguments.push_back(index < launch.arguments.size()
                                         ? argumentText(launch.arguments[index]->number, parameter.type)
                                         : "");
        }
        site.formulas = formulasOf(launch, *kernel);
        addOnce(sites, std::move(site));
    }
    return sites;
}

} // namespace warpglass::compile
