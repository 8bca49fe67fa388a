#include "core/model/Compilation.h"

#include "core/base/Containers.h"
#include "core/base/Wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

namespace warpglass {
namespace {

std::string withoutSpaces(std::string_view text)
{
    std::string packed(text);
    std::erase(packed, ' ');
    return packed;
}

/// Whether `name` means `kernel` once its namespaces, template arguments or parameters are left out.
bool abbreviates(const std::string &name, const KernelInfo &kernel)
{
    const std::string full = "::" + withoutSpaces(kernel.name);
    const std::string scoped = "::" + name;
    return std::ranges::any_of(std::array{full.size(), full.find('('), full.find_first_of("<(")},
                               [&](std::size_t end) { return full.substr(0, end).ends_with(scoped); });
}

std::string listOf(const auto &kernels)
{
    return fmt::format("{}", fmt::join(mapped(kernels, &KernelInfo::name), ", "));
}

bool isDefinition(std::string_view define)
{
    const std::string_view name = define.substr(0, define.find_first_of("=("));
    const auto isOfName = [](unsigned char character) {
        return std::isalnum(character) != 0 || character == '_';
    };
    return name.find_first_not_of("0123456789") == 0 && std::ranges::all_of(name, isOfName)
           && define.find('\n') == std::string_view::npos;
}

} // namespace

Result<> CompileOptions::check() const
{
    if (const auto bad = std::ranges::find_if_not(defines, isDefinition); bad != defines.end()) {
        return fail(ErrorCode::BadArgument, fmt::format("{} does not define a macro.", quotedText(*bad)),
                    "Write NAME or NAME=VALUE.");
    }
    if (maxRegisters && (*maxRegisters < 1 || *maxRegisters > mostRegisters)) {
        return fail(ErrorCode::BadArgument,
                    fmt::format("A thread cannot be limited to {} registers.", *maxRegisters),
                    fmt::format("Choose a number from 1 to {}.", mostRegisters));
    }
    if (stackBytes
        && (std::cmp_less(*stackBytes, defaultStackBytes) || std::cmp_greater(*stackBytes, mostStackBytes))) {
        return fail(ErrorCode::BadArgument,
                    fmt::format("A thread cannot have a stack of {} bytes.", *stackBytes),
                    fmt::format("Choose a number from {} to {}.", defaultStackBytes, mostStackBytes));
    }
    return {};
}

std::string toText(Architecture architecture)
{
    constexpr std::array suffixes{"", "f", "a"};
    const auto [major, minor] = architecture.computeCapability;
    return fmt::format("sm_{}{}{}", major, minor,
                       suffixes.at(static_cast<std::size_t>(architecture.features)));
}

CompileTarget CompileTarget::forDevice(const DeviceInfo &device, std::optional<Version> machineDriver)
{
    return {device.computeCapability, device.id.isSimulator() ? std::nullopt : machineDriver};
}

std::string_view severityWord(Severity severity)
{
    switch (severity) {
    case Severity::Note:
        return "note";
    case Severity::Warning:
        return "warning";
    case Severity::Error:
        break;
    }
    return "error";
}

Result<> Compilation::check() const
{
    if (succeeded) {
        return {};
    }
    const auto first = std::ranges::find(diagnostics, Severity::Error, &Diagnostic::severity);
    if (first == diagnostics.end()) {
        return fail(ErrorCode::CompileError, "The source does not compile.");
    }
    std::string place;
    if (first->line > 0) {
        const bool inHeader = first->file != image.sourceName;
        place = fmt::format(" at line {}{}", first->line, inHeader ? " of " + first->file : "");
    }
    const std::string_view summary = std::string_view(first->message).substr(0, first->message.find('\n'));
    return fail(ErrorCode::CompileError,
                fmt::format("Compile error{}: {}{}", place, summary, summary.ends_with('.') ? "" : "."),
                first->hint);
}

std::string Compilation::nameOfKernel(const std::string &symbol) const
{
    const auto kernel = std::ranges::find(kernels, symbol, &KernelInfo::symbol);
    return kernel != kernels.end() ? kernel->name : symbol;
}

Result<const KernelInfo *> Compilation::findKernel(std::string_view name) const
{
    if (kernels.empty()) {
        return fail(
            ErrorCode::BadArgument, "The source has no kernel to run.",
            "Write a __global__ function, or name a template kernel with its arguments, like scale<float>.");
    }
    const std::string wanted = withoutSpaces(name);
    std::vector<const KernelInfo *> matches;
    for (const KernelInfo &kernel : kernels) {
        const bool instantiated =
            std::ranges::count(instantiations, std::pair(std::string(name), kernel.symbol)) > 0;
        if (instantiated || wanted == withoutSpaces(kernel.name) || wanted == kernel.symbol) {
            return &kernel;
        }
        if (wanted.empty() || abbreviates(wanted, kernel)) {
            matches.push_back(&kernel);
        }
    }
    if (matches.size() == 1) {
        return matches.front();
    }
    if (matches.empty()) {
        return fail(ErrorCode::BadArgument, fmt::format("There is no kernel {}.", quotedText(name)),
                    fmt::format("The source has: {}.", listOf(kernels)));
    }
    return fail(ErrorCode::BadArgument,
                name.empty() ? "The source has several kernels."
                             : fmt::format("Several kernels are called {}.", quotedText(name)),
                fmt::format("Choose one of: {}.", listOf(matches)));
}

} // namespace warpglass
